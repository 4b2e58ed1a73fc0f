"""Confine this process, with two mechanisms of Linux: Landlock for files, and seccomp for everything else."""

import ctypes
import errno
import os
import signal
import site
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from distbias.files import DATA, NOTEBOOKS, PACKAGE

MOST_MEMORY = 4 * 2**30
MOST_IN_A_FILE = 100 * 2**20
SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types
"""
HARDWARE = "/dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /proc/self /sys/devices/system/cpu"
# All that numerical code needs. It has no call for connections, signals, programs, or a file's owner, mode or time.
CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 flock fsync ftruncate pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 poll ppoll select pselect6
    brk mmap munmap mremap mprotect madvise futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time times getrusage sysinfo uname getrandom getpid getppid gettid getuid geteuid getgid
    getegid alarm setitimer epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname sendto recvfrom
"""
# Not all of fcntl: whoever is made the owner of a file can be sent a signal through it.
CONTROLS = "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW"
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
NOBODY = 65534


def confine(private: list[Path]) -> None:
    """From now on: read only Python and its libraries, never `private`, and write only in the working folder.

    Landlock binds a thread and its offspring, so this must come before any thread is started.
    """
    if sys.platform != "linux":
        raise OSError("this system is not Linux")
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    calls = _allowed_calls()
    try:
        _limit_files([path.resolve() for path in (*private, NOTEBOOKS, Path(__file__).parent)])
    finally:
        calls.load()


def confine_as_nobody(private: list[Path]) -> None:
    """For root in a container, which may lack Landlock. The files' permissions then keep `private` private."""
    os.chown(".", NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    if any(os.access(path, os.X_OK) for path in private) or not os.access(os.__file__, os.R_OK):
        raise OSError("other users must be able to read Python, and not to enter the autograder's folder")
    with suppress(Exception):
        confine(private)


def limit_memory() -> None:
    """Of this process and its offspring, and the size of their files too."""
    with suppress(ImportError, ValueError):  # this is Windows, or the limit is lower already
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_IN_A_FILE, MOST_IN_A_FILE))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def _limit_files(private: list[Path]) -> None:
    from landlock import FSAccess, Ruleset

    libraries = [Path(sys.base_prefix, "lib"), Path(sys.base_prefix, "lib64"), Path(sys.prefix, "lib")]
    libraries += map(Path, [*site.getsitepackages(), site.getusersitepackages(), *SYSTEM.split()])
    rules = Ruleset()
    for top in [*libraries, PACKAGE, DATA, *map(Path, HARDWARE.split())]:
        if top.is_dir():
            rules.allow(top, rules=FSAccess.READ_DIR)
        for path in _without(top.resolve(), private):
            rules.allow(path, rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(Path.cwd())
    rules.apply()


def _without(path: Path, private: list[Path]) -> Iterator[Path]:
    """The files and whole folders that make up `path`, less the private ones. Landlock can only allow."""
    if path in private or path.is_symlink() or not os.access(path, os.R_OK):
        return
    if any(each.is_relative_to(path) for each in private):
        for child in path.iterdir():
            yield from _without(child, private)
    else:
        yield path


def _allowed_calls() -> Any:
    import fcntl
    from termios import FIOCLEX, FIONBIO

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.ENOSYS))
    for name in CALLS.split():
        calls.add_rule(ALLOW, name)
    for name in CONTROLS.split():
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, name)))
    for request in (FIOCLEX, FIONBIO):
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    # For `await`. Such a pair is joined for good, and so reaches nobody else.
    calls.add_rule(ALLOW, "socketpair", Arg(1, EQ, socket.SOCK_STREAM | socket.SOCK_CLOEXEC))
    calls.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # to read a limit
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it to read.
    calls.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, os.O_TRUNC, 0))
    for mode in (os.O_WRONLY, os.O_RDWR):
        calls.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, os.O_ACCMODE, mode))
    return calls
