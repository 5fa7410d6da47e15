//! The rules of Sumo: two discs shove each other out of a ring.

use gemlock_kit::prelude::*;

const STANDARD: &str = "ring = 6\npush = 0.006\ndash = 0.25\nwins = 3";

tables! {
    /// The numbers. A disc is 1 wide, and speeds are per frame.
    Rules {
        /// The ring's radius, from 2 to 100.
        ring: Decimal<2000, 100_000>,
        /// The speed that steering adds.
        push: Decimal<1, 100>,
        /// The speed that a dash adds.
        dash: Decimal<0, 500>,
        /// The bouts that win the match.
        wins: Int<1, 99>,
    }
}

impl Ruleset for Rules {}

records! {
    /// One player's disc.
    Wrestler {
        at: Vec2,
        speed: Vec2,
        rested_at: Frame,
        wins: u32,
    }
}

/// All that changes during a match.
#[derive(State)]
pub(crate) struct Ring {
    pub(crate) wrestlers: [Wrestler; 2],
    bout_at: Frame,
    rng: Rng,
}

#[commands]
pub(crate) enum Command {
    Dash,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Bump,
    RingOut,
}

/// What is constant for a match.
pub(crate) struct Sumo {
    pub(crate) rules: Rules,
    seed: u64,
}

impl SimpleGame for Sumo {
    const NAME: &'static str = "sumo";
    const MODES: &'static [Mode] = &[Mode { name: "duel", min_players: 2, max_players: 2 }];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", STANDARD)];

    type Rules = Rules;
    type State = Ring;
    type Held = Stick;
    type Command = Command;
    type Event = Event;

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        Ok(Self { rules, seed: setup.seed })
    }

    fn start(&self) -> Ring {
        let (wrestlers, bout_at) = Default::default();
        let mut ring = Ring { wrestlers, bout_at, rng: Rng::new(self.seed, 0) };
        ring.line_up(Frame(0));
        ring
    }

    fn step(&self, ring: &mut Ring, step: &mut Step<'_, Self>) {
        self.steer(ring, step);
        step.ran("steer", ring);
        ring.collide(step);
        step.ran("collide", ring);
        self.judge(ring, step);
        step.ran("judge", ring);
    }

    fn is_over(&self, ring: &Ring) -> bool {
        ring.wrestlers.iter().any(|wrestler| wrestler.wins >= self.rules.wins.get())
    }

    fn standings(&self, ring: &Ring) -> Vec<Standing> {
        Standing::by_score(ring.wrestlers.map(|wrestler| wrestler.wins.into()))
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Charger { seat, rng: Rng::new(seed, 1 + u64::from(seat.0)) }))
    }
}

impl Sumo {
    fn steer(&self, ring: &mut Ring, step: &Step<'_, Self>) {
        for &seat in step.seats().iter().filter(|_| step.frame() >= ring.bout_at) {
            let wrestler = &mut ring.wrestlers[seat.index()];
            let mut push = self.rules.push.fx();
            if step.command(seat) == Some(Command::Dash) && step.frame() >= wrestler.rested_at {
                push = self.rules.dash.fx();
                wrestler.rested_at = step.frame() + 2 * Self::TICK_RATE;
            }
            wrestler.speed = wrestler.speed.scaled(Fx::ratio(97, 100));
            wrestler.speed += step.held(seat).tilt().scaled(push);
            wrestler.at += wrestler.speed;
        }
    }

    fn judge(&self, ring: &mut Ring, step: &mut Step<'_, Self>) {
        let [a, b] = ring.wrestlers.map(|wrestler| wrestler.at.length());
        if a.max(b) > self.rules.ring.fx() {
            ring.wrestlers[0].wins += u32::from(a < b);
            ring.wrestlers[1].wins += u32::from(b < a);
            ring.line_up(step.frame());
            step.emit(Event::RingOut);
        }
    }
}

impl Ring {
    /// Puts the two on opposite sides, at a random angle, and gives them a moment to look.
    fn line_up(&mut self, now: Frame) {
        self.bout_at = now + 45;
        let side = Vec2::from_ints(2, 0).rotated(self.rng.angle());
        for (wrestler, at) in self.wrestlers.iter_mut().zip([side, -side]) {
            *wrestler = Wrestler { at, wins: wrestler.wins, ..Wrestler::default() };
        }
    }

    /// Two discs that touch exchange their speeds along the line between them.
    fn collide(&mut self, step: &mut Step<'_, Sumo>) {
        let [a, b] = &mut self.wrestlers;
        let line = (b.at - a.at).normalised();
        let closing = (a.speed - b.speed).dot(line);
        if a.at.is_within(Fx::ONE, b.at) && closing > Fx::ZERO {
            a.speed -= line.scaled(closing);
            b.speed += line.scaled(closing);
            step.emit(Event::Bump);
        }
    }
}

/// A bot that heads roughly for its rival, and dashes now and then.
struct Charger {
    seat: Seat,
    rng: Rng,
}

impl Bot<Sumo> for Charger {
    fn command(&mut self, _: &World<Sumo>) -> Option<Command> {
        self.rng.chance(2).then_some(Command::Dash)
    }

    fn held(&mut self, world: &World<Sumo>) -> Stick {
        let (wrestlers, own) = (world.state().wrestlers, self.seat.index());
        let error = self.rng.angle().scaled(Fx::ratio(1, 8));
        Stick::towards((wrestlers[1 - own].at - wrestlers[own].at).rotated(error))
    }
}
