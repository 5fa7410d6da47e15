//! All of Gemlock in one dependency. `docs/your-own-game.md` is the tutorial, and `docs/kit.md` the
//! reference.
//!
//! A game implements [`SimpleGame`] and `SimpleView`, with the names in the [`prelude`]. Its `main` is
//! `gemlock_kit::run::<MyView>()`.
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | None | | The simulation: everything of `gemlock-core`, at the root of this crate |
//! | `runtime` | Yes | `own_loop`, for a program with its own window |
//! | `commands` | Yes | `run_headless` |
//! | `window` | Yes | `run`, and the modules `viewer`, `renderer` and `egui` |
//! | `online` | Yes | Hosting, joining and watching live, in each of those three |
//! | `relay` | Yes | The command `relay` |
//! | `gamepad` | No | Gamepads in the window |

#[cfg(feature = "window")]
mod drawing;
#[cfg(feature = "gamepad")]
mod gamepad;
#[cfg(feature = "runtime")]
pub mod own_loop;
pub mod prelude;
#[cfg(feature = "commands")]
mod program;

pub use gemlock_core::*;
#[cfg(feature = "commands")]
pub use program::run_headless;
#[cfg(feature = "window")]
pub use program::{run, run_with};
#[cfg(feature = "window")]
pub use {egui, gemlock_renderer as renderer, gemlock_viewer as viewer};
