//! Each rule, with literal numbers, on small boards drawn as text.

mod absence;
mod bots;
mod building;
mod combining;
mod creeps;
mod effects;
mod hero;
mod modes;
mod playable;
mod properties;
mod rulesets;
mod sandbox;
mod surrender;
mod towers;
mod versus;

use self::sandbox::{LANE, LONG_LANE, Sandbox, at};
use crate::state::Phase;
use crate::*;
