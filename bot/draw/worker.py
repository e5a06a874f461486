"""The process that draws. It reads jobs and writes their pictures, until its input ends."""

import os
import pickle
import signal
import struct
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from bot.draw.picture import Drawing, Picture
from bot.stop_signals import STOP_SIGNALS

#: Before each message, in either direction: the job's number, whether it is slow, and the message's length.
HEADER = struct.Struct("!Q?I")


def message(number: int, is_slow: bool, content: Drawing | Picture | str) -> bytes:
    data = pickle.dumps(content)
    return HEADER.pack(number, is_slow, len(data)) + data


def _send(output: BinaryIO, data: bytes) -> None:
    output.write(data)
    output.flush()


def main() -> None:
    # A stop signals the bot's whole group, while the bot may still have pictures to finish.
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    # Whatever is printed must not get in among the answers.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    # Drawing waits neither for the bot to read an answer, nor for a replay.
    # This thread only reads, so that it notices the bot's end even while a job is stuck.
    sender, quick_jobs, slow_jobs = (ThreadPoolExecutor(1) for _ in range(3))

    def draw(number: int, job: bytes) -> None:
        """What fails is answered with its traceback."""
        try:
            answer = pickle.loads(job)()
        except Exception:
            answer = traceback.format_exc()
        sender.submit(_send, answers, message(number, False, answer))

    while len(header := sys.stdin.buffer.read(HEADER.size)) == HEADER.size:
        number, is_slow, length = HEADER.unpack(header)
        (slow_jobs if is_slow else quick_jobs).submit(draw, number, sys.stdin.buffer.read(length))
    # Nobody is left to read what is still being drawn.
    os._exit(0)


if __name__ == "__main__":
    main()
