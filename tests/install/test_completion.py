"""Asks each real shell for the completions at the end of a command line."""

import os
import pty
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT
from installed import run

SCRIPTS = ROOT / "scripts" / "completion"
LIBRARY = "/usr/share/bash-completion/bash_completion"

# Each makes Ctrl-T put all the completions on the line.
SETUP = {
    "bash": f"source {LIBRARY}; source $SCRIPTS/hubtail.bash; bind '\"\\C-t\": insert-completions'",
    "zsh": "fpath+=$SCRIPTS; autoload compinit; compinit -uD; zle -C all complete-word _generic; "
    "bindkey '^T' all; zstyle ':completion:all:*' completer _all_matches _complete; "
    "zstyle ':completion:all:*' insert true",
}


def type_into(shell, line, folder):
    """The command's arguments, after they were completed at a terminal."""
    keyboard, terminal = pty.openpty()
    command = ["bash", "--norc", "-i"] if shell == "bash" else ["zsh", "-fi"]
    env = os.environ | {"SCRIPTS": str(SCRIPTS), "TERM": "vt100", "HISTFILE": ""}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **streams):
        os.close(terminal)
        setup = f"{SETUP[shell]}; hubtail() {{ echo $@ >.answer; exit; }}"
        os.write(keyboard, f"{setup}\nhubtail {line}\x14\nexit\n".encode())
        with pytest.raises(OSError):  # when the shell has gone
            while os.read(keyboard, 4096):
                pass
        os.close(keyboard)
    return (folder / ".answer").read_text().split()


@pytest.fixture(params=["bash", "zsh", "fish"])
def complete(request, tmp_path):
    shell = request.param
    if not shutil.which(shell) or (shell == "bash" and not os.path.exists(LIBRARY)):
        pytest.skip(f"no completion in {shell}")
    folder = tmp_path / "files"
    folder.mkdir()
    (folder / "edges.csv").touch()

    def complete(line):
        *earlier, last = line.split(" ")
        if shell == "fish":
            script = 'source $argv[1]; complete -C "hubtail $argv[2]"'
            command = ["fish", "--no-config", "-c", script, SCRIPTS / "hubtail.fish", line]
            path = f"{BUILD}:{os.environ['PATH']}"
            text = run(*command, cwd=folder, HOME=str(tmp_path), PATH=path)
            words = re.findall(r"(?m)^\S+", text)
        else:
            words = type_into(shell, line, folder)[len(earlier) :]
        # The shells differ on whether they repeat what was typed before a value.
        return {re.sub(r".*[=,](?=.)|[=,]$", "", word) for word in words if word != last}

    return complete


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("de", "degrees demo"),
        ("ca", "cascade"),
        ("--v", "--version"),
        ("cascade ", "fit simulate check"),
        ("cascade fit --min", "--min-size"),
        ("fit --xm", "--xmin --xmax"),
        ("fit edges.csv --directed --qu", "--quiet"),
        ("fit --degree ", "total in out"),
        ("fit --degree=t", "total"),
        ("cascade fit --detection s", "sentinel"),
        ("fit --side ", "source target"),
        ("fit --compare n", "none"),
        ("fit --compare yule,lo", "lognormal"),
        ("degrees --figures ", "ccdf density"),
        ("attach --figures=aging,k", "kernel"),
        ("fit ", "edges.csv"),
        ("survey edges.csv e", "edges.csv"),
        ("fit --directed e", "edges.csv"),
        ("fit -o e", "edges.csv"),
        ("grow --start=e", "edges.csv"),
        ("grow --fitness e", "edges.csv exponential"),
        ("fit --seed ", ""),
        ("fit --column e", ""),
        ("grow e", ""),
        ("nonsense --", ""),
    ],
)
def test_offers(complete, typed, offered):
    assert complete(typed) == set(offered.split())


@pytest.mark.parametrize("command", ["fit", "cascade check"])
def test_the_options_are_those_of_the_help(complete, command, hubtail):
    text = hubtail.run(*command.split(), "--help").stdout
    assert complete(f"{command} --") == set(re.findall(r"(?m)^ .{1,5}(--[a-z-]+)", text))
