//! A game with all that the menus offer: a tutorial, a pick, even teams, notes and retuned rules.

use std::path::Path;

use egui::Ui;
use gemlock_core::ruleset::{Int, Ruleset};
use gemlock_core::{
    Flag, Frame, Game, Lineup, MAX_SEATS, Mode, PickSlot, Seat, Setup, Standing, State, Step,
    tables, terms,
};
use gemlock_renderer::Scene;
use gemlock_viewer::{Action, Controls, Interface, ScoreCommentator, Showing, Sounds, Tutorial};

terms! {
    /// Who a player is. It has no effect.
    Runner { Hare, Fox, Deer, Wolf, }
}

tables! {
    /// The numbers.
    RaceRules {
        /// The first seat's score. Each further seat scores one less.
        distance: Int<8, 999>,
        /// Whether it rains in a relay.
        rain: bool,
    }
}

impl Ruleset for RaceRules {}

#[derive(State)]
pub struct Track {
    frames: u32,
    out: [Flag; MAX_SEATS],
}

/// The first seat, and its team, win after five seconds. Giving up changes no score.
pub struct Race {
    distance: u32,
    lineup: Lineup,
}

impl Game for Race {
    const NAME: &'static str = "race";
    const REVISION: u16 = 2;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[
        Mode { name: "sprint", min_players: 1, max_players: 8 },
        Mode { name: "relay", min_players: 4, max_players: 8 },
    ];
    const RULESETS: &'static [(&'static str, &'static str)] = &[
        ("standard", "distance = 50\nrain = true"),
        ("dry", "extends = 'standard'\nrain = false"),
        ("lesson", "extends = 'standard'\ndistance = 10"),
    ];
    const PAST_RULESETS: &'static [(&'static str, &'static str)] =
        &[("standard-1", "distance = 995\nrain = false")];
    const PICKS: &'static [PickSlot] = &[PickSlot::of::<Runner>("runner")];

    type Rules = RaceRules;
    type Part = Track;
    type Cache = ();
    type Message = ();
    type Held = ();
    type Command = u8;
    type Event = ();

    fn teams(mode: &str) -> &'static [&'static str] {
        if mode == "relay" { &["red", "blue"] } else { &[] }
    }

    fn check_teams(sizes: &[usize]) -> Result<(), String> {
        let is_even = sizes.iter().all(|size| *size == sizes[0]);
        is_even.then_some(()).ok_or("the teams are uneven".into())
    }

    fn rule_notes(setup: &Setup, rules: &RaceRules) -> Vec<String> {
        Vec::from_iter((rules.rain && setup.mode == "relay").then(|| "It rains.".into()))
    }

    fn new(setup: &Setup, rules: RaceRules) -> Result<Self, String> {
        Ok(Self { distance: rules.distance.get(), lineup: setup.lineup.clone() })
    }

    fn start(&self) -> Vec<Track> {
        vec![Track { frames: 0, out: Default::default() }]
    }

    fn cache(&self, _: &Track) {}

    fn step(&self, track: &mut Track, (): &mut (), step: &mut Step<'_, Self>) {
        track.frames += 1;
        for &seat in step.seats() {
            if step.command(seat).is_some() {
                track.out[seat.index()] = true.into();
            }
        }
    }

    fn is_out(&self, track: &Track, seat: Seat) -> bool {
        track.out[seat.index()].get()
    }

    fn surrender() -> Option<u8> {
        Some(1)
    }

    fn is_over(&self, track: &Track) -> bool {
        track.frames >= 150
    }

    fn standings(&self, _: &[Track]) -> Vec<Standing> {
        let score = |seat: Seat| u64::from(self.distance - u32::from(seat.0));
        let best = |team| self.lineup.members(team).map(score).max().unwrap_or(0);
        Standing::by_team(&self.lineup, best, Seat::all(self.lineup.entrants().len()).map(score))
    }
}

pub struct RaceInterface;

impl Interface for RaceInterface {
    type Game = Race;
    type Commentator = ScoreCommentator<Race>;

    const TITLE: &'static str = "Race";
    const ACTIONS: &'static [Action] = &[];
    const SCORED_MODES: &'static [&'static str] = &["sprint"];
    const TUTORIAL: Option<Tutorial> =
        Some(Tutorial { mode: "sprint", ruleset: "lesson", players: 2, seed: 77 });

    fn blurb(name: &str) -> &'static str {
        match name {
            "hare" => "Starts fast.",
            "fox" => "Cuts corners.",
            "deer" => "Jumps fences.",
            "wolf" => "Never tires.",
            _ => "",
        }
    }

    fn new(_: &Setup, _: &Race, _: Option<Seat>, _: &Path) -> Self {
        Self
    }

    fn hear(&mut self, _: Frame, (): &(), _: &mut Sounds) {}

    fn control(&mut self, ui: &mut Ui, _: &Showing<'_, Race>, controls: &mut Controls<'_, Race>) {
        ui.label(if controls.is_seated { "Seated" } else { "Standing" });
    }

    fn draw(&mut self, _: &Showing<'_, Race>, _: &mut Scene) {}

    fn help(&self, _: &mut Ui, _: &Race) {}
}
