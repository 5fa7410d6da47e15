//! The names that most games use: `use gemlock_kit::prelude::*;`.
//!
//! It has [`SimpleGame`] and not [`Game`](crate::Game), whose items have the same names. The simulation's
//! vector is [`Vec2`], in fixed point. A view's is `Point`, in floats.

pub use gemlock_core::ruleset::{
    Decimal, Every, Int, List, NoRules, Ruleset, RulesetError, SignedDecimal, SignedInt, require,
};
pub use gemlock_core::{
    Angle, Body, Bot, BotLevel, Choice, Collider, Contact, Entrant, Flag, Frame, Fx, FxWide,
    Handle, HandlePool, Hit, Lineup, MAX_SEATS, Mode, PerChoice, PickSlot, Pool, Rng, Seat, Setup,
    SimpleGame, Space, Standing, State, Step, Stick, Tag, Team, Vec2, World, commands, held,
    records, tables, terms,
};
#[cfg(feature = "window")]
pub use {
    crate::drawing::{ToPoint, collider_shape, player_color},
    gemlock_renderer::{
        Align, Color, Layer, Rect, Shape, Sprite, TextStyle, Vec2 as Point, vec2 as point,
    },
    gemlock_viewer::{
        Action, Button, Controls, Cue, Note, Sample, Showing, SimpleView, Sounds, Timbre, cues,
        sample,
    },
};
