//! Each rule, with literal numbers, on small boards drawn as text.

mod absence;
mod bots;
mod building;
mod combining;
mod creeps;
mod effects;
mod hero;
mod many_towers;
mod modes;
mod open_draft;
mod outlook;
mod perks;
mod playable;
mod properties;
mod report;
mod rulesets;
mod sandbox;
mod surrender;
mod teams;
mod towers;
mod versus;

use self::sandbox::{LANE, LONG_LANE, Sandbox, at};
use crate::state::Phase;
use crate::*;
