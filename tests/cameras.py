"""A network camera on loopback, which can be made to stall and to restart."""

import re
import socket
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction

import av

SDP = "v=0\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:v\r\n"
RTSP = "RTSP/1.0 200 OK\r\nSession: 1;timeout=3600\r\nTransport: RTP/AVP/TCP;interleaved=0-1\r\n"
PAYLOAD = 1400
CODECS = {
    "http": ("mjpeg", {"color_range": "pc", "qmin": "3", "qmax": "3"}),
    "rtsp": ("libx264", {"preset": "ultrafast", "tune": "zerolatency", "crf": "18", "g": "15"}),
}


def encoder(protocol, size, rate, **options):
    """Makes each frame into what the camera sends."""
    name, usual = CODECS[protocol]
    codec = av.CodecContext.create(name, "w")
    codec.width, codec.height, codec.pix_fmt, codec.thread_count = *size, "yuv420p", 1
    codec.time_base, codec.framerate, codec.options = Fraction(1, rate), rate, usual | options
    stamps = iter(range(10**9))

    def encode(frame):
        picture = frame.to_av()
        if name == "mjpeg":
            picture = picture.reformat(dst_color_range="JPEG", threads=1)
        picture.pts = next(stamps)
        return b"".join(map(bytes, codec.encode(picture)))

    return encode


class NetworkCamera:
    """Sends `picture(n)` at frame n's time to whoever is connected: MJPEG over HTTP, or H.264 over RTSP."""

    def __init__(self, protocol, picture, rate=25):
        self.picture, self.stalled, self.connections, self.number = picture, False, 0, 0
        self.sent = {}  # when each frame's last byte left, by its number
        self._protocol, self._rate, self._sequence = protocol, rate, 0
        self._clients, self._off, self._closing = [], False, threading.Event()
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(0.05)
        self.address = f"{protocol}://127.0.0.1:{self._server.getsockname()[1]}/field"
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._accept, self._film)]
        for thread in self._threads:
            thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.switch(on=False)
        for thread in self._threads:
            thread.join()
        self._server.close()

    def switch(self, on):
        self._off, clients, self._clients = not on, self._clients, []
        for client in clients:
            with client, suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while not self._closing.is_set():
            with suppress(OSError):
                client = self._server.accept()[0]
                client.settimeout(5)
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if self._off or not self._greet(client):
                    client.close()
                else:
                    self._clients, self.connections = [*self._clients, client], self.connections + 1

    def _greet(self, client):
        while request := client.recv(4096).decode():
            if self._protocol == "http":
                client.sendall(
                    b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n"
                )
                return True
            body = SDP if request.startswith("DESCRIBE") else ""
            turn = re.search(r"CSeq: \d+", request)[0]
            client.sendall(f"{RTSP}{turn}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            if request.startswith("PLAY"):
                return True
        return False

    def _film(self):
        zero = time.monotonic()
        while not self._closing.is_set():
            data = self._wrapped(self.picture(self.number))
            self._closing.wait(zero + self.number / self._rate - time.monotonic())
            self.sent[self.number] = time.monotonic()
            for client in [] if self.stalled else self._clients:
                try:
                    client.sendall(data)
                except OSError:
                    self._clients = [other for other in self._clients if other is not client]
                    client.close()
            self.number += 1

    def _wrapped(self, data):
        if self._protocol == "http":
            return b"--b\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(data), data)
        payloads = [piece for unit in re.split(b"\0?\0\0\1", data)[1:] for piece in _fragments(unit)]
        packets, stamp = [], self.number * 90000 // self._rate
        for place, payload in enumerate(payloads, 1):
            self._sequence = (self._sequence + 1) % 2**16
            kind = 96 | 128 * (place == len(payloads))
            head = struct.pack("!cBHBBHII", b"$", 0, 12 + len(payload), 128, kind, self._sequence, stamp, 1)
            packets.append(head + payload)
        return b"".join(packets)


def _fragments(unit):
    """RFC 6184's FU-A."""
    if len(unit) <= PAYLOAD:
        return [unit]
    return [
        bytes([unit[0] & 224 | 28, unit[0] & 31 | 128 * (at == 1) | 64 * (at + PAYLOAD >= len(unit))])
        + unit[at : at + PAYLOAD]
        for at in range(1, len(unit), PAYLOAD)
    ]
