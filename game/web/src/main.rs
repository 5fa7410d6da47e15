//! The viewer in a browser. `scripts/web` builds it as static files.

#[cfg(target_arch = "wasm32")]
mod app;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod show;
#[cfg(target_arch = "wasm32")]
mod tuner;

#[cfg(target_arch = "wasm32")]
fn main() {
    wasm_bindgen_futures::spawn_local(app::start(vec![
        show::Title::of::<gemlock_gemtd_view::GemTdInterface>(),
        show::Title::of::<gemlock_frontier_view::FrontierInterface>(),
        show::Title::of::<gemlock_descent_view::DescentInterface>(),
    ]));
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    eprintln!("error: this is for a browser: build it with scripts/web");
    std::process::ExitCode::from(2)
}
