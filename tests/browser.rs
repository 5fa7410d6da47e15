//! The web viewer in a real Chromium, driven through WebDriver.

use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::nginx::{Nginx, free_port};
use crate::process::Process;
use crate::program::{Program, fixture};

const WEBGL: &str =
    "--use-angle=swiftshader --enable-unsafe-swiftshader --disable-features=WebGPUService";
const WEBGPU: &str = "--use-angle=swiftshader --enable-unsafe-swiftshader --enable-unsafe-webgpu \
    --enable-features=Vulkan --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader";

struct Browser<'a> {
    driver: Process<'a>,
    session: String,
}

fn post(url: &str, body: &Json) -> Json {
    let request = ureq::post(url).config().proxy(None).http_status_as_error(false).build();
    let answer = request.send(body.to_string()).unwrap().into_body().read_to_vec().unwrap();
    let value = serde_json::from_slice::<Json>(&answer).unwrap()["value"].take();
    assert!(value.get("error").is_none(), "{value}");
    value
}

impl<'a> Browser<'a> {
    fn open(gemlock: &'a Program, flags: &str) -> Self {
        let (port, mut command) = (free_port(), Command::new("chromedriver"));
        command.arg(format!("--port={port}"));
        let mut driver = Process::spawn(gemlock, "driver", command);
        driver.wait_until("port", |_| TcpStream::connect(("127.0.0.1", port)).is_ok());
        // No host name resolves, so Chromium reaches nothing but loopback.
        let fixed = [
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let arguments: Vec<_> = fixed.into_iter().chain(flags.split_whitespace()).collect();
        let options = json!({ "goog:chromeOptions": { "args": arguments } });
        let sessions = format!("http://127.0.0.1:{port}/session");
        let opened = post(&sessions, &json!({ "capabilities": { "alwaysMatch": options } }));
        let browser = Self {
            driver,
            session: format!("{sessions}/{}", opened["sessionId"].as_str().unwrap()),
        };
        browser.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false }),
        );
        browser
    }

    fn devtools(&self, method: &str, parameters: Json) -> Json {
        post(
            &format!("{}/goog/cdp/execute", self.session),
            &json!({ "cmd": method, "params": parameters }),
        )
    }

    fn visit(&self, url: &str) {
        post(&format!("{}/url", self.session), &json!({ "url": url }));
    }

    fn value(session: &str, expression: &str) -> String {
        let script = json!({ "script": format!("return {expression}"), "args": [] });
        post(&format!("{session}/execute/sync"), &script).as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    fn wait_for_status(&mut self, text: &str) {
        let status = || Self::value(&self.session, "document.getElementById('status').textContent");
        self.driver.wait_until(text, |_| status().contains(text));
    }

    fn click(&self, x: u32, y: u32) {
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            self.devtools(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 }),
            );
        }
    }

    /// How many pixels have the green of the boards' grass.
    fn grass(&self, name: &str) -> usize {
        let shot = self.devtools("Page.captureScreenshot", json!({}));
        let file = data_encoding::BASE64.decode(shot["data"].as_str().unwrap().as_bytes()).unwrap();
        std::fs::write(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR")), &file).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let samples = reader.next_frame(&mut bytes).unwrap().color_type.samples();
        bytes
            .chunks(samples)
            .filter(|pixel| pixel[1] > pixel[0].saturating_add(6) && pixel[1] >= pixel[2])
            .count()
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).config().proxy(None).build().call();
    }
}

#[test]
fn chromium_opens_a_golden_replay_seeks_and_shows_the_boards_and_the_native_hash() {
    let gemlock = Program::new();
    gemlock.write("www/golden.replay", include_bytes!("../replays/versus-standard.replay"));
    for file in std::fs::read_dir(fixture("viewer")).unwrap().map(Result::unwrap) {
        symlink(file.path(), gemlock.path("www").join(file.file_name())).unwrap();
    }
    gemlock.run("broadcast www/golden.replay --out www/live").exits(0);
    let hashes = gemlock.json("replay hashes www/golden.replay");
    let status = |frame: usize| format!("Frame {frame}, hash {}", hashes[frame].as_str().unwrap());
    let (nginx, middle) =
        (Nginx::start(&gemlock, free_port()), hashes.as_array().unwrap().len() / 2);
    // Ubuntu's Chromium is a snap, which has a /tmp of its own but can read the user's home.
    let dropped = concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays/versus-standard.replay");
    let dropped = std::fs::canonicalize(dropped).unwrap();

    for (backend, flags, source) in
        [("WebGL2", WEBGL, "golden.replay"), ("WebGPU", WEBGPU, "live/")]
    {
        let mut browser = Browser::open(&gemlock, flags);
        browser.visit(&nginx.url(&format!("?watch={source}&t=20:00")));
        browser.wait_for_status(&status(36_000));
        assert_eq!(
            Browser::value(&browser.session, "document.getElementById('viewer').dataset.backend"),
            backend
        );
        browser.click(640, 660);
        browser.wait_for_status(&status(middle));
        let grass = browser.grass(backend);
        assert!(grass > 80_000, "{backend}: {grass}");

        browser.visit(&nginx.url("?watch=missing.replay"));
        browser.wait_for_status("404");
        assert!(browser.grass("poster") < 20_000);
        let data = json!({ "items": [], "files": [dropped], "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            browser.devtools(
                "Input.dispatchDragEvent",
                json!({ "type": kind, "x": 600, "y": 300, "data": data }),
            );
        }
        browser.wait_for_status("Frame ");
    }
}
