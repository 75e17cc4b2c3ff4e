"""A full disk is never the product's fault. Each disk here is a small one in a mount namespace of its own."""

import subprocess

import pytest

from support.projects import BIN, Running

IN_A_NAMESPACE = ["unshare", "--map-root-user", "--mount"]


def run_after(plain, preparation, results, wrapper=()):
    """`onlooker run`, in a shell that has first run `preparation`."""
    (plain.root / "disk").mkdir()
    shell = ["/usr/bin/env", *wrapper, "sh", "-c", f'{preparation} && exec "$@"', "sh"]
    command = [*shell, BIN / "onlooker", "run", "--no-html", "--jobs", "1", "--results", results]
    return Running(command, plain.root, None, plain.root / results).wait()


def run_with_small_disk(plain, preparation, results):
    if subprocess.run([*IN_A_NAMESPACE, "mount", "-t", "tmpfs", "none", plain.root], check=False).returncode:
        pytest.skip("this system lets no user mount a disk; the test with a limit on a file's size still runs")
    return run_after(plain, f"mount -t tmpfs -o size=32m none disk && {preparation}", results, IN_A_NAMESPACE)


def test_a_full_temporary_folder_breaks_the_scenario_and_a_real_failure_still_fails(plain):
    filling = "When it fills the temporary folder"
    plain.scenarios(f"{filling}; Then it fails", f"{filling}; Then it passes", "Then it fails")
    run = run_with_small_disk(plain, 'export TMPDIR="$PWD/disk"', "out")
    assert list(run.statuses.values()) == ["broken", "broken", "failed"]
    assert run.scenario("s1")["message"].startswith(f"The disk of the temporary folder {plain.root}/disk is full")


def test_a_temporary_folder_that_is_full_from_the_start_is_refused(plain):
    plain.scenarios("Then it fails")
    run = run_with_small_disk(plain, 'export TMPDIR="$PWD/disk" && head -c 33500000 /dev/zero > disk/x', "out")
    run.assert_refused("temporary folder", "is full")


def test_a_full_results_folder_is_named(plain):
    plain.scenarios("When it fills the results folder; Then it fails", "Then it passes")
    run_with_small_disk(plain, "true", "disk/out").assert_refused("cannot be written to", "No space left on device")


def test_a_limit_on_a_files_size_is_named(plain):
    plain.scenarios("Then it attaches 3000000 bytes")
    run_after(plain, "ulimit -f 2000", "out").assert_refused("cannot be written to", "File too large")
