import av
import numpy as np
import pytest
from scipy.signal import lfilter

from referee.video.recording import Recording
from referee.video.sound import whistles, whistles_as_played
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
    noticed = [time for time, blast in whistles_as_played(Recording(parts), 0) if blast]
    assert noticed == pytest.approx([3.1, 8.1, 8.6], abs=0.13)


def vowel(time, pitch, resonances):
    """A shout's overtones, through the resonances of a mouth."""
    sound = sum(np.sin(2 * np.pi * pitch * overtone * time) / overtone**0.5 for overtone in range(1, 20))
    for centre, width in zip(resonances, (80, 110, 160, 250), strict=True):
        radius = np.exp(-np.pi * width / RATE)
        poles = [1, -2 * radius * np.cos(2 * np.pi * centre / RATE), radius**2]
        sound = lfilter([sum(poles)], poles, sound)
    return sound / sound.std()


def test_a_shouted_vowel_is_no_whistle_and_hides_none(tmp_path):
    time = np.arange(8 * RATE) / RATE
    hall = 0.005 * np.random.default_rng(0).normal(size=len(time))
    ee, eh = (330, 2700, 3600, 4300), (620, 2300, 3400, 4300)
    for start, pitch, mouth in ((1, 300, ee), (2.5, 330, eh), (4, 225, ee), (6, 330, eh)):
        hall += 0.08 * vowel(time, pitch, mouth) * (np.abs(time - start - 0.2) < 0.2)
    hall += 0.2 * np.sin(2 * np.pi * 3100 * time) * (np.abs(time - 6.2) < 0.2)
    assert whistles(Recording([with_sound(tmp_path / "hall.mp4", hall)])) == pytest.approx([6], abs=0.08)


def test_a_steady_hum_is_no_voice_and_hides_no_whistle(tmp_path):
    time = np.arange(4 * RATE) / RATE
    blast = 0.1 * np.sin(2 * np.pi * 3100 * time) * (np.abs(time - 2.2) < 0.2)
    video = with_sound(tmp_path / "hall.mp4", 0.5 * np.sin(2 * np.pi * 300 * time) + blast)
    assert whistles(Recording([video])) == pytest.approx([2], abs=0.08)
