//! The viewer in a browser. `scripts/web` builds it as static files.

#[cfg(target_arch = "wasm32")]
mod app;
#[cfg(target_arch = "wasm32")]
mod loader;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod viewer;

#[cfg(target_arch = "wasm32")]
fn main() {
    use gemlock_descent_view::DescentInterface;
    use gemlock_frontier_view::FrontierInterface;
    use gemlock_gemtd_view::GemTdInterface;
    use viewer::WebGame;

    let games = WebGame::table::<GemTdInterface>();
    let games = WebGame::add::<DescentInterface>(WebGame::add::<FrontierInterface>(games));
    wasm_bindgen_futures::spawn_local(app::start(games));
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    eprintln!("error: this is for a browser: build it with scripts/web");
    std::process::ExitCode::from(2)
}
