//! Ctrl-C and the like, as a request to leave in good order.
//!
//! This uses tokio's signals and not the `ctrlc` crate, which cannot tell a hangup from an interrupt,
//! overrides `nohup`, and on Windows lets a closing console end the program before it has left.

use std::io;

use tokio::sync::mpsc;

use crate::Error;

/// From now on these call `handle` on another thread instead of ending the program: Ctrl-C, the
/// closing of its terminal, SIGTERM on Unix, and Ctrl-Break and a shutdown on Windows.
pub(crate) fn on_interrupt(mut handle: impl FnMut() + Send + 'static) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
    let runtime = runtime.map_err(Error::new)?;
    let (sender, mut interrupts) = mpsc::channel(1);
    runtime.block_on(async { listen(sender) }).map_err(Error::new)?;
    std::thread::spawn(move || {
        while runtime.block_on(interrupts.recv()).is_some() {
            handle();
        }
    });
    Ok(())
}

#[cfg(unix)]
fn listen(interrupts: mpsc::Sender<()>) -> io::Result<()> {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    // A handler would undo `nohup`, under which no output goes to the terminal.
    if io::stdout().is_terminal() || io::stderr().is_terminal() {
        let (mut hangup, interrupts) = (signal(SignalKind::hangup())?, interrupts.clone());
        // Only the first counts: a terminal that closes sends one, and its shell another.
        tokio::spawn(async move {
            hangup.recv().await;
            interrupts.send(()).await
        });
    }
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::spawn(async move {
        loop {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            let _ = interrupts.send(()).await;
        }
    });
    Ok(())
}

/// A logoff is left out: only services hear of one, and it may be any user's.
#[cfg(windows)]
fn listen(interrupts: mpsc::Sender<()>) -> io::Result<()> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut stop) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = stop.recv() => {}
                _ = close.recv() => {}
                _ = shutdown.recv() => {}
            }
            let _ = interrupts.send(()).await;
        }
    });
    Ok(())
}
