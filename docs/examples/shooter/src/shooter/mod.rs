//! The shooter's state and inputs, and what the engine needs to know of it.

mod bot;
mod rules;

use gemlock_kit::prelude::*;

terms! {
    /// What a player fights with.
    Weapon { Shotgun, Repeater, Rifle, }
}

tables! {
    /// The numbers. A fighter is 1 wide, and speeds are per frame.
    Rules {
        /// The length of a match.
        seconds: Int<1, 36_000>,
        /// The damage that kills.
        health: Int<1, 999>,
        /// The speed at the stick's edge.
        walk: Decimal<10, 500>,
        weapons: Every<Weapon, WeaponRules>,
    }
    WeaponRules {
        /// The pellets of one shot. With none, it hits at once along a ray.
        pellets: Int<0, 9>,
        damage: Int<1, 999>,
        /// How far a shot strays to either side, in degrees.
        spread: Decimal<0, 45_000>,
        reload_frames: Int<6, 600>,
        /// The speed that a shot adds along the aim. A recoil is negative.
        thrust: SignedDecimal<-500, 500>,
    }
}

impl Ruleset for Rules {}

records! {
    /// One player.
    Fighter {
        /// It finds nothing while the fighter is dead.
        body: Handle<Body>,
        aim: Angle,
        health: u32,
        respawn_at: Frame,
        loaded_at: Frame,
        rested_at: Frame,
        /// Where the last ray ended.
        ray_end: Vec2,
        kills: u32,
    }
    /// A projectile. The tag of its body is the seat that fired it.
    Pellet {
        body: Handle<Body>,
        spent_at: Frame,
    }
}

/// All that changes during a match.
#[derive(State)]
pub(crate) struct Arena {
    pub(crate) space: Space,
    pub(crate) fighters: [Fighter; MAX_SEATS],
    pub(crate) pellets: Pool<Pellet>,
    pub(crate) has_quit: [Flag; MAX_SEATS],
    pub(crate) rng: Rng,
    pub(crate) is_over: Flag,
}

#[held]
pub(crate) struct Thumbs {
    pub(crate) walk: Stick,
    pub(crate) aim: Stick,
    pub(crate) fire: bool,
}

#[commands]
pub(crate) enum Command {
    Dash,
    Surrender,
}

/// What the view shows and sounds. Each pellet is a hit of its own, so a frame can have equal ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Event {
    Fired { by: Seat },
    Hit { by: Seat, victim: Seat },
    Killed { by: Seat, victim: Seat },
}

/// What is constant for a match.
pub(crate) struct Shooter {
    pub(crate) rules: Rules,
    pub(crate) lineup: Lineup,
    /// Each seat's pick.
    pub(crate) weapons: Vec<Weapon>,
    seed: u64,
}

impl SimpleGame for Shooter {
    const NAME: &'static str = "shooter";
    const MODES: &'static [Mode] = &[
        Mode { name: "deathmatch", min_players: 2, max_players: 8 },
        Mode { name: "teams", min_players: 2, max_players: 8 },
    ];
    const RULESETS: &'static [(&'static str, &'static str)] =
        &[("standard", include_str!("standard.toml"))];
    const PICKS: &'static [PickSlot] = &[PickSlot::of::<Weapon>("weapon")];

    type Rules = Rules;
    type State = Arena;
    type Held = Thumbs;
    type Command = Command;
    type Event = Event;

    fn teams(mode: &str) -> &'static [&'static str] {
        if mode == "teams" { &["red", "blue"] } else { &[] }
    }

    fn check_pick(_: &Rules, own: &Entrant, others: &[Entrant]) -> Result<(), String> {
        let has_rifle = |entrant: &Entrant| entrant.pick("weapon") == Ok(Weapon::Rifle);
        let mut mates = others.iter().filter(|other| own.team.is_some() && other.team == own.team);
        if has_rifle(own) && mates.any(has_rifle) {
            return Err("a team has only one rifle".into());
        }
        Ok(())
    }

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        let weapon = |seat| setup.lineup.entrant(seat).pick("weapon");
        let weapons = Seat::all(setup.players.len()).map(weapon).collect::<Result<_, _>>()?;
        Ok(Self { rules, lineup: setup.lineup.clone(), weapons, seed: setup.seed })
    }

    fn start(&self) -> Arena {
        Arena {
            space: rules::walled_space(),
            fighters: Default::default(),
            pellets: Pool::new(rules::MAX_PELLETS),
            has_quit: Default::default(),
            rng: Rng::new(self.seed, 0),
            is_over: false.into(),
        }
    }

    fn step(&self, arena: &mut Arena, step: &mut Step<'_, Self>) {
        self.respawn(arena, step);
        step.ran("respawn", arena);
        self.steer(arena, step);
        step.ran("steer", arena);
        self.fire(arena, step);
        step.ran("fire", arena);
        self.collide(arena, step);
        step.ran("collide", arena);
        self.judge(arena, step);
        step.ran("judge", arena);
    }

    fn check(&self, arena: &Arena) -> Result<(), String> {
        let has_owner = |(_, body): (_, &Body)| (body.tag as usize) < self.weapons.len();
        arena.space.iter().all(has_owner).then_some(()).ok_or("a body has no owner".into())
    }

    fn is_out(&self, arena: &Arena, seat: Seat) -> bool {
        arena.has_quit[seat.index()].get()
    }

    fn surrender() -> Option<Command> {
        Some(Command::Surrender)
    }

    fn is_over(&self, arena: &Arena) -> bool {
        arena.is_over.get()
    }

    /// Whoever has given up ranks below those who have not, and so does a team of such players.
    fn standings(&self, arena: &Arena) -> Vec<Standing> {
        let kills = |seat: Seat| u64::from(arena.fighters[seat.index()].kills);
        let is_in = |seat| !self.is_out(arena, seat);
        if self.lineup.teams().is_empty() {
            return Standing::by_merit(self.seats().map(|it| ((is_in(it), kills(it)), kills(it))));
        }
        let members = |team| self.lineup.members(team);
        let total = |team| members(team).map(kills).sum::<u64>();
        let result = |team| ((members(team).any(is_in), total(team)), total(team));
        Standing::by_team_merit(&self.lineup, result, self.seats().map(kills))
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(bot::Gunner::new(seat, seed)))
    }
}

impl Shooter {
    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.weapons.len())
    }

    pub(crate) fn weapon_of(&self, seat: Seat) -> &WeaponRules {
        &self.rules.weapons[self.weapons[seat.index()]]
    }
}

impl Arena {
    /// Where a seat's fighter is, if it lives.
    pub(crate) fn place_of(&self, seat: Seat) -> Option<Vec2> {
        Some(self.space.get(self.fighters[seat.index()].body)?.at)
    }
}
