//! The screens of Gemlock's window: menus, the lobby, a match, its result and the replay viewer. They
//! need only egui and a [`Platform`](gemlock_runtime::Platform), so they also build for a browser.
//!
//! An [`App`] shows one screen at a time. A screen never opens another: it returns a [`Route`], and
//! the router opens that. The modules depend on each other in one direction:
//!
//! `app` → `router` → `screens` → `match_screen` → `widgets` → `screen` → `context`

mod app;
mod context;
mod gamepad;
mod hotkeys;
mod match_screen;
mod router;
mod scorekeeper;
mod scores;
mod screen;
mod screens;
mod settings;
#[cfg(any(test, feature = "testing"))]
#[doc(hidden)]
pub mod testing;
#[cfg(test)]
mod tests;
mod widgets;

pub use app::App;
pub use context::{AppContext, CampaignFile};
pub use router::GameScreens;
pub use screen::{NewMatch, Route};
