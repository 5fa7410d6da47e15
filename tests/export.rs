//! `replay export`.

use std::process::Command;

use serde_json::Value as Json;

use crate::program::{Program, RunOutput};

/// A folder whose `a.replay` is a golden match.
pub(crate) fn golden() -> Program {
    let gemlock = Program::new();
    gemlock.write("a.replay", include_bytes!("../replays/versus-blitz.replay"));
    gemlock
}

#[test]
fn the_statistics_of_the_waves_add_up_to_the_standings() {
    let gemlock = golden();
    let count = gemlock.json("replay export a.replay --out a.json")["rows"].as_u64().unwrap();
    let all: Json = serde_json::from_slice(&gemlock.read("a.json")).unwrap();
    let info = gemlock.json("replay info a.replay");
    for standing in info["standings"].as_array().unwrap() {
        let own: Vec<_> = all["rows"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["seat"] == standing["seat"])
            .collect();
        let sum =
            |key: &str| Json::from(own.iter().map(|row| row[key].as_u64().unwrap()).sum::<u64>());
        assert_eq!(
            [&sum("kills"), &own[own.len() - 1]["lives"]],
            [&standing["figures"]["kills"], &standing["figures"]["lives"]]
        );
        assert!(
            (1..).zip(&own).all(
                |(wave, row)| row["wave"] == wave && row["maze_length"].as_f64() >= Some(100.0)
            )
        );
        assert!(sum("actions").as_u64() > Some(50));
    }

    gemlock.run("replay export a.replay --out a.CSV").exits(0);
    let csv = String::from_utf8(gemlock.read("a.CSV")).unwrap();
    assert!(csv.starts_with("\u{feff}wave,seat,player,start_frame,end_frame,actions,lives,gold,gold_earned,essence,maze_length,damage,"));
    assert_eq!(csv.lines().count() as u64, count + 1);
    assert!(
        (1..count).contains(
            &gemlock.json("replay export a.replay --out a.CSV --from 2:00 --to 4:00")["rows"]
                .as_u64()
                .unwrap()
        )
    );
}

#[test]
fn a_video_has_its_size_and_length_and_shows_what_its_camera_is_on() {
    let gemlock = golden();
    let export_video = |camera: &str, out: &str| {
        let line = format!(
            "replay export a.replay --from 7:00 --to 7:02 --fps 10 --speed 2 --size 320x180 --camera {camera} --out={out}"
        );
        gemlock.run(&line).exits(0).prints("10 pictures");
        let mut decoder = Command::new("ffmpeg");
        decoder.arg("-i").arg(gemlock.path(out)).args(["-f", "rawvideo", "-pix_fmt", "gray", "-"]);
        let pixels = decoder.output().unwrap().stdout;
        assert_eq!(pixels.len(), 10 * 320 * 180);
        pixels
    };
    let differences =
        |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a.abs_diff(**b) > 24).count();
    let (one, pair) = (export_video("0", "-concat:one.mp4"), export_video("1,0", "two.webm"));
    assert!(differences(&one, &pair) > one.len() / 20);
    assert!(differences(&one[..320 * 180], &one[9 * 320 * 180..]) > 20);
}

#[test]
fn a_video_that_reaches_the_end_stays_on_the_result_for_three_seconds() {
    let gemlock = golden();
    let frames = gemlock.json("replay verify a.replay")["frames"].as_u64().unwrap();
    let from = frames - 30;
    let line = format!("replay export a.replay --from {from} --fps 2 --size 320x180 --out a.mp4");
    gemlock.run(&line).exits(0).prints("8 pictures");
}

/// Three frames.
const CLIP: &str = "replay export a.replay --to 9 --fps 10 --size 320x180";

fn codec(gemlock: &Program, video: &str) -> String {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(["-show_entries", "stream=codec_name,pix_fmt", "-of", "csv=p=0"]);
    RunOutput::from(ffprobe.arg(gemlock.path(video)).output().unwrap())
        .exits(0)
        .out
        .trim()
        .to_owned()
}

#[test]
fn each_container_has_its_codec_and_an_mp4_has_its_index_first() {
    let gemlock = golden();
    for (out, expected) in
        [("a.mp4", "h264,yuv420p"), ("a.mkv", "h264,yuv420p"), ("a.webm", "vp9,yuv420p")]
    {
        assert_eq!(gemlock.run(&format!("{CLIP} --out {out}")).exits(0).err, "");
        assert_eq!(codec(&gemlock, out), expected);
    }
    let mp4 = gemlock.read("a.mp4");
    let find = |text: &[u8]| mp4.windows(text.len()).position(|bytes| bytes == text);
    assert!(find(b"moov").unwrap() < find(b"mdat").unwrap());
    // x264 writes its settings into the stream.
    assert!(find(b" crf=18.0 ").is_some());
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_without_libx264_gives_vp9_and_one_without_either_is_refused() {
    use std::os::unix::fs::PermissionsExt;

    let gemlock = golden();
    let path = std::env::var("PATH").unwrap();
    gemlock.write(
        "lean/ffmpeg",
        r#"#!/bin/sh
        PATH=${PATH#*:}
        case "$*" in
        *-encoders*) ffmpeg "$@" | grep -vE " ($LACKS) " ;;
        *) exec ffmpeg "$@" ;;
        esac"#,
    );
    std::fs::set_permissions(gemlock.path("lean/ffmpeg"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let export = |lacks: &str, out: &str| {
        let mut command = gemlock.command(&format!("{CLIP} --out {out}"));
        command.env("PATH", format!("{}:{path}", gemlock.path("lean").display()));
        RunOutput::from(command.env("LACKS", lacks).output().unwrap())
    };
    export("libx264", "a.mp4").exits(0).prints_error("lacks libx264, so the video is VP9");
    assert_eq!(codec(&gemlock, "a.mp4"), "vp9,yuv420p");
    export("libx264|libvpx-vp9", "b.mkv").exits(2).prints_error("neither libx264 nor libvpx-vp9");
    export("libvpx-vp9", "b.webm").exits(2).prints_error("lacks libvpx-vp9");
    assert_eq!(std::fs::read_dir(gemlock.path("")).unwrap().count(), 3);
}

#[test]
fn what_cannot_be_exported_is_named_and_no_file_is_touched() {
    let gemlock = golden();
    gemlock.write("mine.csv", "a,b\n");
    gemlock.write("mine.mp4", b"\0\0\0\x20ftypisom");
    for (options, message) in [
        ("--out mine.csv", "the file exists"),
        ("--out a.replay", ".mp4, .mkv, .webm, .csv or .json"),
        ("--out a.mp4 --from 2:00 --to 1:00", "after --to"),
        ("--out mine.mp4", "the file exists"),
        ("--out a.mp4 --camera 9", "there is no seat 9"),
        ("--out a.mp4 --size 321x180", "even"),
    ] {
        gemlock.run(&format!("replay export a.replay {options}")).exits(2).prints_error(message);
    }
    let without = gemlock
        .command("replay export a.replay --out a.mp4")
        .env("PATH", gemlock.path(""))
        .output();
    RunOutput::from(without.unwrap()).exits(2).prints_error("a video needs ffmpeg");
    assert_eq!(std::fs::read_dir(gemlock.path("")).unwrap().count(), 3);
}
