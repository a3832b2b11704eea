"""Setting up Lean, from a small channel on a local server."""

import base64
import sys
import time
import traceback

import pytest

from riskproof.cli import main
from riskproof.errors import LeanUnavailable
from riskproof.lean.toolchain import EVERY_KIND, VERSION, built_library, find_toolchain
from riskproof.messages import progress

from .channels import ANSWER, lean_package, package, serving, write_channel

DOWNLOADING = f"Downloading Lean {VERSION}, once.\n"
BUILDING = "Building riskproof's proofs, once"
PACKAGES = [
    lean_package(depends=["c-compiler", "gmp >=1"]),
    package("c-compiler", {"bin/cc": "cc"}, ["gcc", "libgcc"]),
    package("gcc", {"bin/gcc": "gcc"}),
    package("gmp", {"lib/gmp": "gmp"}, ["libgcc"]),
    package("libgcc", {"lib/libgcc": "libgcc"}),
]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, on a machine with no Lean."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("RISKPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("RISKPROOF_CONDA_CHANNEL", (tmp_path / "no channel").as_uri())
    return tmp_path / "cache"


@pytest.fixture
def server(tmp_path, cache, monkeypatch):
    write_channel(tmp_path / "www/forge", PACKAGES)
    with serving(tmp_path / "www") as server:
        monkeypatch.setenv("RISKPROOF_CONDA_CHANNEL", f"http://{server.address}/forge")
        yield server


@pytest.fixture
def lake_on_path(tmp_path, cache):
    def write(body):
        (tmp_path / "bin").mkdir()
        for tool in ("lake", "lean"):
            (tmp_path / "bin" / tool).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / "bin" / tool).chmod(0o755)

    return write


def files(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}


def folders(cache):
    return [path.name for path in cache.iterdir() if path.is_dir()]


def test_a_check_installs_only_what_it_needs(server, cache):
    main(["bound", "--examples", "20", "--errors", "1", "--verify"])
    [prefix] = cache.glob("lean-*/")
    needed = {"bin/lake", "bin/lean", "lib/gmp", "lib/libgcc", "lib/lean/Init/A.olean"}
    assert files(prefix) - {"CACHEDIR.TAG"} == needed
    assert "gcc" not in server.asked


def test_setup_gives_a_full_lean_after_a_slim_one_and_checks_then_use_it(server, capsys):
    slim = find_toolchain(slim=True)
    capsys.readouterr()
    assert main(["setup"]) == 0
    full = find_toolchain(slim=True)
    assert full != slim
    assert capsys.readouterr() == (f"{full.folder}\n", f"{DOWNLOADING}{BUILDING}.\n")
    assert files(full.folder.parent) >= {name for _, listed in PACKAGES for name in listed}


def test_a_full_installation_serves_a_check(server, cache):
    full = find_toolchain()
    assert find_toolchain(slim=True) == full
    assert folders(cache) == [f"lean-{VERSION}"]


@pytest.mark.parametrize("name", ["repodata.json", "lean4"])
def test_a_busy_server_is_asked_again(server, name):
    statuses = [503, 503]

    def trouble(request):
        wanted = request.name == name and "noarch" in request.path
        return statuses.pop() if wanted and statuses else None

    server.trouble = trouble
    find_toolchain(slim=True)
    assert not statuses


def test_a_failed_installation_keeps_the_finished_downloads(server, cache):
    downloads = cache / f"lean-{VERSION}-slim.downloads"

    def refuse_gmp_once_lean_is_there(request):
        if request.name != "gmp":
            return None
        for _ in range(3000):
            if any(lock.stat().st_size > 8 for lock in downloads.glob("lean4-*.lock")):
                break  # rattler has recorded the package's hash
            time.sleep(0.01)
        return 404

    server.trouble = refuse_gmp_once_lean_is_there
    with pytest.raises(LeanUnavailable, match="check the network"):
        find_toolchain(slim=True)
    (unfinished := downloads / ".gmp-half").mkdir()
    with pytest.raises(LeanUnavailable, match="check the network"):
        find_toolchain(slim=True)
    assert not unfinished.exists()
    server.trouble = lambda request: None
    find_toolchain(slim=True)
    assert server.asked.count("lean4") == 1
    assert folders(cache) == [f"lean-{VERSION}-slim"]


@pytest.mark.parametrize("refused", ["repodata.json", "lean4"])
@pytest.mark.parametrize(
    "channel",
    [
        "http://me:hunter2@{}/forge",
        "http://hunter2@{}/forge",
        "http://me:hunter2 é%40hunter3@{}/forge",
        "http://{}/t/hunter2/forge",
        "http://{}/hunter2/forge",
        "http://{}/forge?token=hunter2",
        "http://me:hunter2@{}:port/forge",
    ],
)
def test_no_error_shows_a_password(server, tmp_path, monkeypatch, capfd, channel, refused):
    for folder in ("t/hunter2/forge", "hunter2/forge"):
        write_channel(tmp_path / "www" / folder, PACKAGES)
    monkeypatch.setenv("RISKPROOF_CONDA_CHANNEL", channel.format(server.address))
    server.trouble = lambda request: 403 if request.name == refused or "?" in request.path else None
    with pytest.raises(LeanUnavailable, match="RISKPROOF_CONDA_CHANNEL") as caught:
        find_toolchain(slim=True)
    shown = "".join([*traceback.format_exception(caught.value), *capfd.readouterr()])
    assert "hunter" not in shown


def test_a_password_reaches_the_server_and_is_neither_shown_nor_kept(
    server, cache, monkeypatch, capfd
):
    monkeypatch.setenv("RISKPROOF_CONDA_CHANNEL", f"http://me:hunter2@{server.address}/forge")
    expected = f"Basic {base64.b64encode(b'me:hunter2').decode()}"
    server.trouble = lambda request: None if request.headers["Authorization"] == expected else 401
    find_toolchain()
    assert capfd.readouterr() == ("", DOWNLOADING)
    assert not [name for name in files(cache) if b"hunter2" in (cache / name).read_bytes()]


@pytest.mark.parametrize("packages", [PACKAGES[1:], [lean_package(depends=["__glibc >=99"])]])
def test_a_platform_without_a_build_is_told_to_use_elan(server, tmp_path, packages):
    write_channel(tmp_path / "www/forge", packages)
    with pytest.raises(LeanUnavailable, match="elan is needed") as caught:
        find_toolchain()
    assert "network" not in str(caught.value)


def test_an_inherited_elan_toolchain_is_ignored(lake_on_path, tmp_path, cache, monkeypatch):
    lake_on_path(f'echo "(Lean version ${{ELAN_TOOLCHAIN:-{VERSION}}})"')
    monkeypatch.setenv("ELAN_TOOLCHAIN", "4.9.0")
    assert find_toolchain().folder == tmp_path / "bin"
    assert not cache.exists()


def building(status):
    return f"[ $1 = --version ] && {ANSWER} && exit; echo '[1/4] Built A'; exit {status}"


def test_a_build_shows_its_log_if_it_fails(lake_on_path, capsys):
    lake_on_path(building(status=1))
    with pytest.raises(LeanUnavailable, match="messages are above"):
        built_library(find_toolchain())
    assert capsys.readouterr().err == f"{BUILDING}.\n[1/4] Built A\n"


def test_only_the_module_needed_is_built_and_each_only_once(lake_on_path, tmp_path):
    log = tmp_path / "built"
    lake_on_path(f'[ $1 = --version ] && {ANSWER} && exit; [ $2 != +Bad ] && echo $2 >> "{log}"')
    toolchain = find_toolchain()
    library = built_library(toolchain, "A")
    for _ in range(2):
        with pytest.raises(LeanUnavailable, match="messages are above"):
            built_library(toolchain, "Bad")
    for module in ("A", "B", "B", EVERY_KIND, "C"):
        assert built_library(toolchain, module) == library
    assert log.read_text().split() == ["+A", "+B", f"+{EVERY_KIND}"]


def test_a_terminal_gets_one_line_that_is_redrawn_and_erased(lake_on_path, capsys, monkeypatch):
    lake_on_path(building(status=0))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    built_library(find_toolchain())
    last = f"{BUILDING}: 25%"
    assert capsys.readouterr().err == f"{BUILDING}: 0%\r{last}\r{' ' * len(last)}\r"
