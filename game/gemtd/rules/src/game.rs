//! Gem TD's implementation of [`Game`].

use gemlock_core::review::Coach;
use gemlock_core::{
    Bot, BotLevel, Choice, Game, Lineup, PartId, PickSlot, Seat, Setup, Standing, Step, Team, World,
};

use crate::bot::{Player, Style};
use crate::coach::GemTdCoach;
use crate::map::Layout;
use crate::ruleset::{CreepKind, Rules, in_wave};
use crate::state::{Arena, Board, Message, Part, Phase, RoundPhase};
use crate::{
    Cache, Command, Event, Happening, HeroClass, SendKind, TICK_RATE, percent_of, play, standings,
};

/// Gem Tower Defense, set up for one match.
pub struct GemTd {
    rules: Rules,
    layout: Layout,
    mode: Mode,
    revision: u16,
    players: usize,
    lineup: Lineup,
    seed: u64,
}

/// The ways to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Mode {
    /// Two to eight players attack each other. The last one standing wins.
    Versus,
    /// One player, for a score, with no timer.
    Solo,
    /// Up to four players with their own boards and one score.
    Party,
    /// Versus for two teams of equal size, each of which shares its lives.
    Teams,
}

impl Mode {
    /// Whether players attack each other.
    pub fn is_versus(self) -> bool {
        matches!(self, Self::Versus | Self::Teams)
    }
}

/// The name of the pick that chooses a [`HeroClass`].
const HERO_PICK: &str = "hero";

/// How long an absent player keeps the build timer. It covers an outage of 20 seconds, and the time
/// that it takes to get back into the match.
const ABSENCE_GRACE_S: u32 = 25;

pub(crate) const ARENA: PartId = PartId(0);

pub(crate) fn part_of(seat: Seat) -> PartId {
    PartId(seat.0.saturating_add(1))
}

pub(crate) fn seat_of(part: PartId) -> Seat {
    Seat(part.0.wrapping_sub(1))
}

/// What the players of a match share.
pub fn arena(world: &World<GemTd>) -> &Arena {
    let Part::Arena(arena) = &world.parts()[ARENA.index()] else { unreachable!("it comes first") };
    arena
}

/// A seat's board.
pub fn board(world: &World<GemTd>, seat: Seat) -> &Board {
    let Part::Board(board) = &world.parts()[part_of(seat).index()] else {
        unreachable!("only the first part is no board")
    };
    board
}

/// Every seat with its board.
pub fn boards(world: &World<GemTd>) -> impl Iterator<Item = (Seat, &Board)> {
    Seat::all(world.players()).map(|seat| (seat, board(world, seat)))
}

impl GemTd {
    /// The match's ruleset.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The empty board.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The way that the match is played.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether everyone sees each round's gems before they are placed.
    pub fn has_open_draft(&self) -> bool {
        self.rules.has_open_draft(self.mode)
    }

    /// The teams and the picks.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// A seat and its teammates, who share their lives and fall together.
    pub fn side_of(&self, seat: Seat) -> impl Iterator<Item = Seat> + Clone {
        Seat::all(self.players).filter(move |&other| self.lineup.are_allies(seat, other))
    }

    /// The lives that a seat starts with, which in Teams are those of its whole team.
    pub fn starting_lives(&self, seat: Seat) -> u32 {
        self.rules.round.lives.get() * self.side_of(seat).count() as u32
    }

    pub(crate) fn hero_of(&self, seat: Seat) -> Option<HeroClass> {
        self.lineup.entrant(seat).pick(HERO_PICK).ok()
    }

    /// The health of an ordinary creep of a wave. Versus has more, and adds to it with each wave,
    /// so that every match ends.
    pub(crate) fn wave_health(&self, wave: u8) -> u32 {
        let (health, versus) = (self.rules.wave(wave).health.get(), &self.rules.versus);
        if !self.mode.is_versus() {
            return health;
        }
        let waves = (u32::from(wave) + 1).saturating_sub(versus.pressure_from_wave.get());
        let base = versus.health_percent.as_ref().map_or(100, |list| in_wave(list, wave).get());
        percent_of(health, base + waves * versus.pressure_percent.get())
    }

    /// The health of a kind of creep in a wave.
    pub fn creep_health(&self, kind: &CreepKind, wave: u8) -> u32 {
        percent_of(self.wave_health(wave), kind.health_percent.get()).max(1)
    }

    /// Every creep of a wave with these sends: each kind with its number, a summoner's minions after it.
    pub(crate) fn creeps_of(
        &self,
        wave: u8,
        sends: [u8; SendKind::COUNT],
    ) -> impl Iterator<Item = (&CreepKind, u32)> {
        let kind = |name: &str| &self.rules.creeps[self.rules.creep_named(name)];
        let sent = self.rules.versus.sends.iter().zip(sends);
        let sent = sent.map(move |((_, send), groups)| (kind(&send.creep), groups));
        let groups = [(kind(&self.rules.wave(wave).creep), 1)].into_iter().chain(sent);
        groups.filter(|&(_, groups)| groups > 0).flat_map(move |(leader, groups)| {
            let count = leader.count.get() * u32::from(groups);
            let minions = leader.summon.as_ref().map(|summon| {
                let minion = kind(&summon.creep);
                (minion, count * summon.times.get() * minion.count.get())
            });
            [(leader, count)].into_iter().chain(minions)
        })
    }

    /// The damage in a wave with these sends that strains a tower, if the rules have strain.
    pub fn strain_threshold(&self, wave: u8, sends: [u8; SendKind::COUNT]) -> Option<u64> {
        let health = |(kind, count)| u64::from(self.creep_health(kind, wave)) * u64::from(count);
        Some(
            self.rules
                .strain
                .as_ref()?
                .threshold(wave, self.creeps_of(wave, sends).map(health).sum()),
        )
    }

    /// The revision of the rules that the match is played under.
    pub(crate) fn revision(&self) -> u16 {
        self.revision
    }

    /// For how many frames of unbroken absence a seat keeps its build timer.
    pub fn absence_grace_frames(&self) -> u32 {
        if self.revision >= 2 { ABSENCE_GRACE_S * TICK_RATE } else { 0 }
    }

    pub(crate) fn players(&self) -> usize {
        self.players
    }
}

impl Game for GemTd {
    const NAME: &'static str = "gemtd";
    const REVISION: u16 = 2;
    const TICK_RATE: u32 = TICK_RATE;
    const MODES: &'static [gemlock_core::Mode] = &[
        gemlock_core::Mode { name: "versus", min_players: 2, max_players: 8 },
        gemlock_core::Mode { name: "solo", min_players: 1, max_players: 1 },
        gemlock_core::Mode { name: "party", min_players: 1, max_players: 4 },
        gemlock_core::Mode { name: "teams", min_players: 4, max_players: 8 },
    ];
    const RULESETS: &'static [(&'static str, &'static str)] = &[
        ("standard", include_str!("../rulesets/standard.toml")),
        ("classic", include_str!("../rulesets/classic.toml")),
        ("blitz", include_str!("../rulesets/blitz.toml")),
        ("shuffled", include_str!("../rulesets/shuffled.toml")),
        ("tutorial", include_str!("../rulesets/tutorial.toml")),
    ];
    const PAST_RULESETS: &'static [(&'static str, &'static str)] = &[
        ("standard-1", include_str!("../rulesets/past/standard-1.toml")),
        ("classic-1", include_str!("../rulesets/past/classic-1.toml")),
        ("blitz-1", include_str!("../rulesets/past/blitz-1.toml")),
        ("shuffled-1", include_str!("../rulesets/past/shuffled-1.toml")),
    ];
    const PICKS: &'static [PickSlot] = &[PickSlot::of::<HeroClass>(HERO_PICK).since(2)];
    /// A board refunds at most seven hexes, and sends one message for its command, one with plunder
    /// and one about its phase. In Teams it refunds at most four, and also reports its leaks. The
    /// arena sends one message to each board.
    const MESSAGES_PER_STEP: usize = 10;

    type Rules = Rules;
    type Part = Part;
    type Cache = Option<Cache>;
    type Message = Message;
    type Held = ();
    type Command = Command;
    type Event = Event;

    fn teams(mode: &str) -> &'static [&'static str] {
        if Mode::from_name(mode) == Some(Mode::Teams) { &["red", "blue"] } else { &[] }
    }

    fn check_teams(sizes: &[usize]) -> Result<(), String> {
        match *sizes {
            [red, blue] if red != blue => {
                Err(format!("the teams must be of equal size, not {red} against {blue}"))
            }
            _ => Ok(()),
        }
    }

    fn rule_notes(setup: &Setup, rules: &Rules) -> Vec<String> {
        let Some(mode) = Mode::from_name(&setup.mode) else { return Vec::new() };
        let notes = [
            (
                rules.has_open_draft(mode),
                "Open draft: everyone sees each round's gems before placing them.",
            ),
            (
                rules.board.is_shuffled(mode),
                "The board is drawn anew for this match, the same for all.",
            ),
            (mode == Mode::Teams, "A team shares its lives."),
            (mode != Mode::Solo && !rules.has_timer(mode), "There is no build timer."),
            (rules.heroes.is_none(), "The heroes are all alike under these rules."),
        ];
        notes.into_iter().filter(|&(holds, _)| holds).map(|(_, note)| note.to_owned()).collect()
    }

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        let mode = Mode::from_name(&setup.mode).ok_or("Gem TD has no such mode")?;
        let Setup { revision, seed, .. } = *setup;
        let (players, lineup) = (setup.players.len(), setup.lineup.clone());
        let newer = (mode == Mode::Teams).then_some("teams").or(rules.key_of_revision_2());
        if let Some(newer) = newer.filter(|_| revision < 2) {
            return Err(format!("rules revision {revision} has no `{newer}`"));
        }
        if mode == Mode::Teams {
            Self::check_teams(&[0, 1].map(|team| lineup.members(Team(team)).count()))?;
            if lineup.teams().is_empty() {
                return Err("the players have no teams".to_owned());
            }
        }
        let layout = Layout::new(&rules.board, mode, seed);
        Ok(Self { rules, layout, mode, revision, players, lineup, seed })
    }

    fn start(&self) -> Vec<Part> {
        play::start(self, self.seed)
    }

    fn cache(&self, part: &Part) -> Option<Cache> {
        matches!(part, Part::Board(_)).then(|| Cache::new(self))
    }

    fn part_of(&self, seat: Seat) -> PartId {
        part_of(seat)
    }

    fn step(&self, part: &mut Part, cache: &mut Option<Cache>, step: &mut Step<'_, Self>) {
        match part {
            Part::Arena(arena) => play::step_arena(self, arena, step),
            Part::Board(board) => {
                play::step_board(self, board, cache.as_mut().expect("a board has a cache"), step);
            }
        }
    }

    fn check(&self, part: &Part) -> Result<(), String> {
        play::check(self, part)
    }

    fn refusal(event: &Event) -> Option<(Seat, &'static str)> {
        let Happening::Refused(refusal) = event.what else { return None };
        Some((event.seat, refusal.name()))
    }

    fn is_out(&self, part: &Part, _: Seat) -> bool {
        matches!(part, Part::Board(board) if board.phase() == Phase::Fallen || board.player.surrendered.get())
    }

    fn surrender() -> Option<Command> {
        Some(Command::Surrender)
    }

    fn is_cooperative(&self) -> bool {
        !self.mode.is_versus()
    }

    fn is_over(&self, first_part: &Part) -> bool {
        matches!(first_part, Part::Arena(arena) if arena.round.phase == RoundPhase::Over)
    }

    fn standings(&self, parts: &[Part]) -> Vec<Standing> {
        standings::rank(self, parts)
    }

    fn bot(&self, seat: Seat, level: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Player::new(self, seat, Style::of(level), seed)))
    }

    fn coach(&self) -> Option<Box<dyn Coach<Self>>> {
        Some(Box::new(GemTdCoach::new(self)))
    }
}
