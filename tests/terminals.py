"""A command of savescum's, in a real pseudo-terminal."""

import fcntl
import os
import select
import signal
import subprocess
import termios
import time

import pyte
from games import environment

PATIENCE_SECONDS = 30


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Viewer:
    def __init__(self, *command, size=(25, 80), term="screen"):
        self.keyboard, self.device = os.openpty()
        termios.tcsetwinsize(self.device, size)
        self.modes = termios.tcgetattr(self.device)
        self.screen = pyte.Screen(*reversed(size))
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        variables = environment(TERM=term)
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=self.device,
            stdout=self.device,
            stderr=self.device,
            env={name: variables[name] for name in variables.keys() - {"LINES", "COLUMNS"}},
            start_new_session=True,
            preexec_fn=take_terminal,  # noqa: PLW1509 (no threads run here)
        )

    def read(self):
        if ready := select.select([self.keyboard], [], [], 0.02)[0]:
            data = os.read(self.keyboard, 65536)
            self.output += data
            self.stream.feed(data)
        return ready

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            self.read()

    def expect(self, keys, text):
        os.write(self.keyboard, keys.encode())
        self.wait_until(lambda: any(text in row for row in self.screen.display))

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.screen.reset()
        termios.tcsetwinsize(self.device, (rows, columns))

    def exit_code(self):
        self.wait_until(lambda: self.process.poll() is not None and not self.read())
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)
