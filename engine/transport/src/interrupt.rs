//! Ctrl-C, as a request to leave in good order.

use crate::Error;

/// From now on Ctrl-C, and on Unix SIGTERM, call `handle` on another thread instead of ending the
/// program.
pub fn on_interrupt(mut handle: impl FnMut() + Send + 'static) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
    let runtime = runtime.map_err(Error::system)?;
    let (mut first, mut second) = runtime.block_on(async { signals() }).map_err(Error::system)?;
    std::thread::spawn(move || {
        loop {
            runtime.block_on(async {
                tokio::select! { _ = first.recv() => {}, _ = second.recv() => {} }
            });
            handle();
        }
    });
    Ok(())
}

#[cfg(unix)]
fn signals() -> std::io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
}

#[cfg(windows)]
fn signals() -> std::io::Result<(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlBreak)>
{
    Ok((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?))
}
