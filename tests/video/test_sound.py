import av
import numpy as np
import pytest

from referee.video.recording import Recording
from referee.video.sound import whistles
from tests.builders import write_clip

RATE = 44_100


def with_sound(path, samples):
    with av.open(str(path), "w") as container:
        video, audio = (
            container.add_stream("mpeg4", 1, width=64, height=64),
            container.add_stream("aac", RATE, layout="mono"),
        )
        sound = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        sound.rate, sound.pts = RATE, 0
        pictures = [av.VideoFrame(64, 64, "yuv420p") for _ in range(len(samples) // RATE)]
        for stream, frames in ((video, pictures), (audio, [sound])):
            for frame in (*frames, None):
                container.mux(stream.encode(frame))
    return path


def test_whistles_are_heard_through_noise_and_across_parts_but_no_clap_voice_or_fan(tmp_path):
    time, noise = np.arange(8 * RATE) / RATE, np.random.default_rng(0).normal(size=8 * RATE)

    def during(start, seconds):
        return (start <= time) & (time < start + seconds)

    pea = np.sin(2 * np.pi * 3100 * time + 3 * np.sin(2 * np.pi * 30 * time))
    voice = sum(np.sin(2 * np.pi * 210 * overtone * time) / overtone for overtone in range(1, 25))
    hall = (
        0.02 * noise
        + 0.04 * np.sin(2 * np.pi * 2400 * time)
        + 0.3 * noise * during(3, 0.2)
        + 0.2 * voice * during(4, 1)
    )
    blasts = during(1, 0.6) + during(6, 0.25) + during(6.5, 0.25) + during(7.5, 0.04)
    parts = [
        write_clip(tmp_path / "silent.mp4", 2, (64, 64), 1),
        with_sound(tmp_path / "hall.mp4", hall + 0.3 * pea * blasts),
    ]
    assert whistles(Recording(parts)) == pytest.approx([3, 8, 8.5], abs=0.08)
