#![allow(unreachable_pub, reason = "the macros declare public types")]

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::{Choice, Mode, Setup, Standing, State, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Choice, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Side {
    North,
    South,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rules {
    lives: Int<1, 99>,
    first: Side,
    waves: List<Int<1, 9>, 1, 3>,
    gates: Every<Side, Gate>,
    moat: Option<Gate>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Gate {
    width: Decimal<100, 20_000>,
}

impl Ruleset for Rules {
    fn check(&self) -> Result<(), RulesetError> {
        match self.waves.windows(2).position(|pair| pair[0] > pair[1]) {
            Some(index) => Err(RulesetError::at(format!("waves[{}]", index + 1), "must not fall")),
            None => Ok(()),
        }
    }
}

const STANDARD: &str = "\
lives = 20
first = 'north'
waves = [
  1,
  2,
]

[gates.north]
width = 0.1

[gates.south]
width = 16.007

[moat]
width = 3
";

struct Siege;

#[derive(State)]
struct Field {
    nothing: (),
}

impl Game for Siege {
    const NAME: &'static str = "siege";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[Mode { name: "hold", min_players: 1, max_players: 1 }];
    const RULESETS: &'static [(&'static str, &'static str)] =
        &[("standard", STANDARD), ("short", "extends = 'standard'\nwaves = [5]")];

    type Rules = Rules;
    type Part = Field;
    type Cache = ();
    type Message = ();
    type Held = ();
    type Command = ();
    type Event = ();

    fn new(_: &Setup, _: Rules) -> Result<Self, String> {
        Ok(Self)
    }

    fn start(&self) -> Vec<Field> {
        vec![Field { nothing: () }]
    }

    fn cache(&self, _: &Field) {}

    fn step(&self, _: &mut Field, (): &mut (), _: &mut Step<'_, Self>) {}

    fn is_over(&self, _: &Field) -> bool {
        true
    }

    fn standings(&self, _: &[Field]) -> Vec<Standing> {
        Vec::new()
    }
}

fn mistake(from: &str, to: &str) -> String {
    read::<Siege>(&STANDARD.replacen(from, to, 1)).unwrap_err().to_string()
}

#[test]
fn decimals_are_exact() {
    let rules = read::<Siege>(STANDARD).unwrap();
    let [north, south] = [Side::North, Side::South].map(|side| rules.gates[side].width);
    assert_eq!((north.thousandths(), south.thousandths()), (100, 16_007));
    assert_eq!((north.times(30), north.fx().to_bits()), (3, 6553));
    // A float cannot tell this from 0.1.
    assert!(mistake("0.1", "0.10000000000000000001").contains("at most three decimals"));
}

#[test]
fn a_file_as_people_save_it_resolves_to_the_same_text() {
    let clean = resolve::<Siege>(STANDARD).unwrap();
    let variants = [
        format!("\u{feff}{}", STANDARD.replace('\n', "\r\n")),
        STANDARD.replace('\n', "\r"),
        STANDARD.to_uppercase(),
        STANDARD.replace('\n', " \t\n\n"),
        STANDARD.replace("20", "20.0").replace("0.1", "0.100").replace("= 3", "= '3'"),
    ];
    for text in variants {
        assert_eq!(resolve::<Siege>(&text).as_ref(), Ok(&clean), "{text}");
    }
    assert_eq!(parse::<<Siege as Game>::Rules>(&clean), read::<Siege>(STANDARD));
}

#[test]
fn a_mistake_names_the_line_the_key_and_what_is_allowed() {
    let cases = [
        ("20", "100", "line 1: lives: expected a whole number from 1 to 99, not 100"),
        ("20", "2.5", "line 1: lives: expected a whole number from 1 to 99, not 2.5"),
        ("'north'", "'up'", "line 2: first: unknown word `up`, expected `north` or `south`"),
        ("  2,", "  -2,", "line 5: waves[1]: expected a whole number from 1 to 9, not -2"),
        ("  1,", "  3,", "line 5: waves[1]: must not fall"),
        ("  1,", "  1, 1, 1,", "line 3: waves: expected a list of 1 to 3 items, not 4"),
        ("width = 3", "wide = 3", "line 15: moat.wide: unknown key `wide`, expected `width`"),
        ("south]", "east]", "line 11: gates.east: unknown key `east`, expected `north` or `south`"),
        (
            "lives = 20",
            "lives = 20\nLives = 9",
            "line 2: lives: given twice, in different letter case",
        ),
        (
            "lives = 20",
            "extends = 'long'",
            "line 1: extends: expected one of standard, short, not \"long\"",
        ),
    ];
    for (from, to, expected) in cases {
        let newer = "; if that is no typing mistake, it needs a newer version of the game";
        let hint = if expected.contains("unknown") { newer } else { "" };
        assert_eq!(mistake(from, to), format!("{expected}{hint}"));
    }
    let hint = "; to change only some keys, begin with extends = \"standard\"";
    assert_eq!(mistake("width = 3", ""), format!("line 14: moat: missing key `width`{hint}"));
    let south = "[gates.south]\nwidth = 16.007";
    assert_eq!(mistake(south, ""), format!("line 8: gates: missing key `south`{hint}"));
    let range = "line 9: gates.north.width: expected a number from 0.1 to 20 with at most three";
    for value in ["0.099", "nan", "inf", "1e1", "-1.0", "true", "99999999999999999999999"] {
        assert!(mistake("0.1", value).starts_with(range), "{value}");
    }
    let comma = mistake("0.1", "0,1");
    assert!(comma.starts_with("line 9: ") && comma.ends_with("in `width = 0,1`"), "{comma}");
}

#[test]
fn extending_merges_tables_replaces_lists_and_removes_with_false() {
    let rules = read::<Siege>("extends = 'short'\nmoat = false\ngates.north.width = 2").unwrap();
    assert_eq!((rules.lives.get(), rules.waves.len(), rules.moat), (20, 1, None));
    let widths: Vec<_> = rules.gates.iter().map(|(_, gate)| gate.width.to_string()).collect();
    assert_eq!(widths, ["2", "16.007"]);
}

#[test]
fn hostile_text_is_refused_and_stays_text() {
    assert!(read::<Siege>(&"#".repeat(MAX_BYTES + 1)).unwrap_err().problem.contains("at most"));
    let padded = STANDARD.to_owned() + &"\r\n".repeat(MAX_BYTES / 2);
    assert!(read::<Siege>(&padded).unwrap_err().problem.contains("at most"));
    assert!(read::<Siege>(&format!("lives = {}", "[".repeat(100_000))).is_err());
    assert!(read::<Siege>(&format!("{}a = 1", "a.".repeat(100_000))).is_err());
    let both = format!("{}k = {{ ", "k.".repeat(78)).repeat(79) + &"}".repeat(79);
    assert!(read::<Siege>(&both).unwrap_err().problem.contains("nest at most 12 deep"));
    assert!(!mistake("lives", "\"\\u001b[2J\"").contains('\u{1b}'));
}

#[test]
fn a_match_with_a_key_or_word_that_came_later_asks_for_a_newer_version() {
    let setup = Setup::new::<Siege>("hold", 1, 1).unwrap();
    for ruleset in
        [format!("tide = 1\n{}", setup.ruleset), setup.ruleset.replacen("north", "up", 1)]
    {
        let refusal = Setup { ruleset, ..setup.clone() }.build::<Siege>().err().unwrap();
        assert!(refusal.to_string().ends_with("a newer version of the game"), "{refusal}");
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    format: u32,
    #[serde(default)]
    orders: BTreeMap<u8, Order>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    Hold,
    Guard(Side),
    March { to: [i8; 2] },
}

impl Ruleset for Save {}

const SAVE: FileFormat = FileFormat { file: "save", program: "Siege", newest: 2 };

#[test]
fn numbers_as_keys_and_variants_with_values_are_read() {
    let text = "format = 2\n[orders]\n1 = 'hold'\n2.guard = 'south'\n30.march.to = [-1, 4]";
    let orders =
        [(1, Order::Hold), (2, Order::Guard(Side::South)), (30, Order::March { to: [-1, 4] })];
    assert_eq!(SAVE.parse(text), Ok(Save { format: 2, orders: orders.into() }));
    for wrong in ["[-1, 4, 5]", "[-1, 4]\n30.guard = 'north'", "[-1, '4']"] {
        assert!(SAVE.parse::<Save>(&text.replace("[-1, 4]", wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn a_newer_format_is_reported_before_the_keys_that_it_added() {
    let error = SAVE.parse::<Save>("castles = 3\nformat = 3").unwrap_err();
    assert_eq!(error.to_string(), "line 2: format: the save was made by a newer version of Siege");
}

#[test]
fn only_an_unknown_name_hints_at_a_newer_version() {
    let hint = "; if that is no typing mistake, it needs a newer version of Siege";
    assert_eq!(SAVE.hint_for::<Save>("format = 1\ncastles = 3").as_deref(), Some(hint));
    for text in ["format = 1", "", "format = 'unknown field'", "format ="] {
        assert_eq!(SAVE.hint_for::<Save>(text), None, "{text}");
    }
}

crate::tables! {
    Physics {
        penalty: SignedInt<-9, 9>,
        gravity: SignedDecimal<-2000, 500>,
        wind: crate::Vec2,
    }
}

impl Ruleset for Physics {}

#[test]
fn negative_numbers_are_read_exactly_within_their_limits_and_written_back() {
    let text = "penalty = -3\ngravity = -0.35\nwind = { x = -1.5, y = 2 }";
    let rules: Physics = parse(text).unwrap();
    assert_eq!((rules.penalty.get(), rules.gravity.thousandths()), (-3, -350));
    assert_eq!(rules.gravity.fx(), -crate::Fx::ratio(35, 100));
    assert_eq!(rules.wind, crate::Vec2::new(crate::Fx::ratio(-3, 2), crate::Fx::from_int(2)));
    assert_eq!(parse(&write(&rules).unwrap()), Ok(rules));
    for (good, bad, expected) in [
        ("-3", "-10", "line 1: penalty: expected a whole number from -9 to 9, not -10"),
        ("-3", "-0.5", "not -0.5"),
        (
            "-0.35",
            "-2.001",
            "gravity: expected a number from -2 to 0.5 with at most three decimals",
        ),
        ("-0.35", "'--1'", "not --1"),
        ("-1.5", "-40000", "line 3: wind.x: expected a number from -32768 to just under 32768"),
    ] {
        let error = parse::<Physics>(&text.replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
