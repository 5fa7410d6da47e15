//! The program on a graphics driver that fails.

use std::fs;
use std::process::Command;

use super::{ACCENT, Display};
use crate::program::{Program, RunOutput, fixture};

/// Vulkan's error codes.
const OUT_OF_MEMORY: &str = "-2";
const DEVICE_LOST: &str = "-4";

/// Writes the manifest through which Vulkan's loader finds `faulty_driver.c`, as `tests/run` built it.
fn install_driver(gemlock: &Program) {
    let library = fixture("faulty_driver.so");
    let driver = serde_json::json!({ "library_path": library, "api_version": "1.3.0" });
    let manifest = serde_json::json!({ "file_format_version": "1.0.0", "ICD": driver });
    gemlock.write("driver.json", manifest.to_string());
}

fn on_faulty_driver(gemlock: &Program, line: &str) -> Command {
    let mut command = gemlock.command(line);
    command.env("VK_ICD_FILENAMES", gemlock.path("driver.json")).env("NODEVICE_SELECT", "1");
    // This keeps the machine's own GPU out of OpenGL too.
    command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    command
}

/// Whether the function has failed since this was last asked.
fn has_failed(gemlock: &Program, function: &str) -> bool {
    fs::remove_file(gemlock.path(&format!("{function}.failed"))).is_ok()
}

#[test]
fn a_gpu_on_opengl_beats_software_vulkan_and_an_adapter_that_fails_is_passed_over() {
    let gemlock = Program::new();
    install_driver(&gemlock);
    gemlock.write("maze.txt", "S.#\n..E\n");
    let draws = |variables: &[(&str, &str)]| {
        let mut command = on_faulty_driver(&gemlock, "maze maze.txt --out maze.png");
        RunOutput::from(command.envs(variables.iter().copied()).output().unwrap())
    };
    // The second buffer is one that wgpu needs while it makes the device.
    for (function, allowed_calls) in
        [("vkCreateDevice", 0), ("vkCreateBuffer", 1), ("vkCreateGraphicsPipelines", 0)]
    {
        let fault_file = format!("{function}.fails");
        gemlock.write(&fault_file, format!("{OUT_OF_MEMORY} {allowed_calls}"));
        draws(&[("WGPU_BACKEND", "vulkan")]).exits(2).prints_error("the graphics device failed");
        assert!(has_failed(&gemlock, function));
        draws(&[]).exits(0);
        assert!(has_failed(&gemlock, function));
        // Under this name, Mesa's software OpenGL passes for a GPU, and Vulkan is not tried.
        draws(&[("force_gl_renderer", "Radeon HD 5450")]).exits(0);
        assert!(!has_failed(&gemlock, function));
        fs::remove_file(gemlock.path(&fault_file)).unwrap();
    }
}

#[test]
fn a_device_that_is_lost_during_a_video_export_is_an_error_and_leaves_no_video() {
    let gemlock = Program::new();
    install_driver(&gemlock);
    gemlock.run("simulate --mode solo --frames 60 --net none --out match.replay").exits(0);
    // A frame takes three submissions: the world, the panels and the copy that is read.
    for allowed_calls in 3..6 {
        gemlock.write("vkQueueSubmit.fails", format!("{DEVICE_LOST} {allowed_calls}"));
        let line = "replay export match.replay --out match.mp4 --size 320x180";
        let ran = RunOutput::from(
            on_faulty_driver(&gemlock, line).env("WGPU_BACKEND", "vulkan").output().unwrap(),
        );
        let ran = ran.exits(2).prints_error("the graphics device failed");
        assert!(!ran.err.contains("panicked") && !gemlock.path("match.mp4").exists(), "{ran:?}");
    }
}

#[test]
fn the_window_outlives_a_lost_device_and_waits_for_the_adapter() {
    let gemlock = Program::new();
    install_driver(&gemlock);
    // Without an earlier match, the menu would have the tutorial's button in the accent colour.
    gemlock.write("window/replays/a.replay", include_bytes!("../../replays/solo-recipes.replay"));
    gemlock.write(
        "window/scores.toml",
        include_str!("../../engine/ui/src/tests/stored/scores-1.toml"),
    );
    let display = Display::start(&gemlock);
    let mut command = on_faulty_driver(&gemlock, "");
    command.env("WGPU_BACKEND", "vulkan");
    let mut window = display.open_with(&gemlock, command, "Menu");

    // Only the page for a new match has a wide button in the accent colour.
    let screens = [("1", "New Solo match", true), ("Escape", "Menu", false)];
    let functions =
        ["vkAcquireNextImageKHR", "vkCreateBuffer", "vkQueueSubmit", "vkQueuePresentKHR"];
    for (function, &(key, title, has_button)) in functions.into_iter().zip(screens.iter().cycle()) {
        let fault_files = ["vkCreateDevice", function].map(|name| format!("{name}.fails"));
        for file in &fault_files {
            gemlock.write(file, DEVICE_LOST);
        }
        window.wait_until(function, |_| has_failed(&gemlock, function));
        window.wait_until("new attempt", |_| has_failed(&gemlock, "vkCreateDevice"));
        display.press_until_title(&mut window, key, title);
        assert_ne!(display.shows_line(0..720, ACCENT), has_button);

        for file in &fault_files {
            fs::remove_file(gemlock.path(file)).unwrap();
        }
        window.wait_until("new frame", |_| display.shows_line(0..720, ACCENT) == has_button);
        has_failed(&gemlock, "vkCreateDevice");
    }
    display.xdotool("key q");
    let ran = window.wait().exits(0).prints_error("the graphics device failed: it was lost");
    assert!(!ran.err.contains("panicked"), "{ran:?}");
}
