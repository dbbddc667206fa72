"""What differs between systems and machines. `.ci/wine` tries the rest on a Windows Python."""

import hashlib
import subprocess
import sys
from struct import pack

import pytest

from game.errors import BadInput
from game.standalone import build, macos
from tests.kit import ROOT

PAGE = 4096


def mach_o(code, *, signed_code=None, flags=2):
    """A program of a header page and `code`, whose signature holds the hashes of `signed_code`."""
    limit = PAGE + len(code)
    head = (pack("<8I", 0xFEEDFACF, 0x0100000C, 0, 8, 1, 16, 0, 0) + pack("<4I", 0x1D, 16, limit, 0)).ljust(PAGE, b"\0")
    signed = head + (signed_code or code)
    hashes = [hashlib.sha256(signed[at : at + PAGE]).digest() for at in range(0, limit, PAGE)]
    directory = pack(">9I4BI", 0xFADE0C02, 0, 0x20001, flags, 44, 0, 0, len(hashes), limit, 32, 2, 0, 12, 0)
    return head + code + pack(">5I", 0xFADE0CC0, 0, 1, 0, 20) + directory + b"".join(hashes)


def universal(program):
    return pack(">7I", 0xCAFEBABE, 1, 0x0100000C, 0, PAGE, len(program), 12).ljust(PAGE, b"\0") + program + b"modules"


def test_patched_macos_files_get_the_hashes_of_their_new_code(write, tmp_path):
    old, new = b"a" * 5000, b"a" * 4999 + b"b"
    patched = mach_o(new, signed_code=old)
    library, program = write("game/library.so", patched), write("game/surefoot", universal(patched))
    write("game/whole.dylib", mach_o(old, flags=0))
    write("game/config.toml", "")
    assert macos.sign_again(tmp_path / "game") == [library, program]
    assert (library.read_bytes(), program.read_bytes()) == (mach_o(new), universal(mach_o(new)))


def test_a_patched_file_that_was_signed_with_a_certificate_fails_the_build(write, tmp_path):
    write("game/theirs.dylib", mach_o(b"new", signed_code=b"old", flags=0))
    with pytest.raises(BadInput, match=r"theirs\.dylib .* certificate"):
        macos.sign_again(tmp_path / "game")


def test_a_build_never_replaces_an_earlier_games_config(write, tmp_path):
    config = write("surefoot-win_amd64/config.toml", "mine")
    with pytest.raises(BadInput, match="Delete or move"):
        build(["win_amd64"], tmp_path)
    assert config.read_text() == "mine"


@pytest.mark.parametrize(
    ("zoom", "size"),
    [
        pytest.param(1, "400 300", marks=pytest.mark.long),
        pytest.param(2, "800 600", marks=pytest.mark.long),
        (4, "900 675"),
    ],
)
def test_the_window_grows_with_the_desktops_scaling_but_stays_on_the_screen(display, zoom, size):
    program = f"""
from panda3d.core import load_prc_file_data
from game.app.window import open_window
from game.config.schema import GraphicsSettings
load_prc_file_data("", "display-zoom {zoom}")
print(*open_window(GraphicsSettings(width=400, height=300), offscreen=False).win.get_size())
"""
    done = subprocess.run([sys.executable, "-c", program], env=display, capture_output=True, text=True)
    assert done.stdout.strip() == size


@pytest.mark.parametrize(
    ("lack", "advice"),
    [("sys.version_info = (3, 10, 0)", "needs Python 3.11"), ("sys.modules['numpy'] = None", "requirements.txt")],
)
def test_an_old_python_or_a_missing_library_gets_one_line_of_advice(lack, advice):
    program = f"import runpy, sys; {lack}; runpy.run_path('main.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), advice in done.stderr) == (1, 1, True)
