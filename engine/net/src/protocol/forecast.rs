//! Simulates a few seconds ahead without the missing peers, to see whether the match is about to
//! end.

use gemlock_core::{Frame, Game, Input, Peer, Peers, Seat};

use super::Context;
use crate::epoch::surrender;
use crate::timers::{FORECAST_HORIZON, frames_in};

/// What would happen within [`FORECAST_HORIZON`] if nobody gave another command.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    /// The players who would be out of the game.
    pub(super) out: Peers,
    /// Who would win, if the match would end.
    pub(super) winners: Option<Peers>,
}

/// The latest forecast, under the confirmed frame, missing peers and active players that it
/// assumed.
#[derive(Default)]
pub(super) struct Forecaster(Option<((Frame, Peers, Peers), Forecast)>);

impl Forecaster {
    pub(super) fn without<G: Game>(&mut self, cx: &Context<G>, missing: Peers) -> Forecast {
        let key = (cx.confirmed().frame, missing, cx.active_players());
        match self.0 {
            // While the match moves, a forecast at every tick would multiply the cost of a frame.
            Some((known, forecast))
                if known == key || known.1 == missing && !cx.is_resend_due() =>
            {
                forecast
            }
            _ => self.0.insert((key, simulate(cx, missing).unwrap_or_default())).1,
        }
    }
}

fn simulate<G: Game>(cx: &Context<G>, missing: Peers) -> Option<Forecast> {
    let (epoch, start, limit) = (cx.epoch(), cx.finality.confirmed(), cx.sync.frame_limit());
    let mut world = cx.world().with_any_image(start.frame(), &start.image).ok()?;
    let resigned = epoch.active_players(cx.sync.schedule()) & cx.resignations.all();
    let horizon = limit.min(start.frame() + frames_in(FORECAST_HORIZON, G::TICK_RATE));
    while world.frame() < horizon && !world.is_over() {
        let frame = world.frame();
        let input = |seat: Seat| {
            let owner = &epoch.seats[seat.index()];
            let input = match owner.host.filter(|&host| missing.contains(host)) {
                Some(_) => owner.substitute_input::<G>(frame),
                None => cx.sync.input(epoch, seat, frame).unwrap_or(Input::IDLE),
            };
            let gives_up = frame == start.frame() && resigned.contains(seat.into());
            let command = surrender::<G>().filter(|_| gives_up).unwrap_or(input.command);
            Input { command, ..input }
        };
        world.step_or_crash(&Seat::all(world.players()).map(input).collect::<Vec<_>>());
    }
    let out = Seat::all(world.players()).filter(|&seat| world.is_out(seat));
    let winners = (world.is_over() || world.frame() >= limit).then(|| {
        let standings = world.outcome().standings.into_iter();
        standings.filter(|standing| standing.rank == 1).map(|s| Peer::from(s.seat)).collect()
    });
    Some(Forecast { out: out.map(Peer::from).collect(), winners })
}
