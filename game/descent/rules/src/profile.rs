//! The profile's format. The same text is the file on disk and the start data of the next match.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::str::FromStr;

use gemlock_core::Choice;
use gemlock_core::ruleset::FileFormat;

use crate::ruleset::Rules;
use crate::state::{BAG, Camp, DEEPEST, Item, Kit, LEVELS, Outfit, Record, SQUAD, STASH_CAPACITY};
use crate::{Affix, Kind, Rarity, Slot};

const VERSION: u32 = 2;
const PROFILE: FileFormat = FileFormat { file: "profile", program: "the game", newest: VERSION };
/// The cells of the bag that each operative had in format 1.
const PERSONAL_BAG: usize = 6;
const KEYS: &str = "version, maxdepth, runs, extractions, xp, sincerescue, agent, traits, bag, stash, node or upgrades";

pub(crate) fn write(rules: &Rules, camp: &Camp) -> String {
    let Record { xp, max_depth, runs, extractions, since_rescue } = camp.record;
    let mut text = format!(
        "# A profile of Descent.\nversion {VERSION}\nmaxdepth {max_depth}\nruns {runs}\nextractions {extractions}\nxp {xp}\nsincerescue {since_rescue}\n"
    );
    let list = |items: &[Item]| {
        items.iter().map(|&item| format!(" {}", item_name(item))).collect::<String>()
    };
    for (index, Kit { worn, traits: [health, speed, sight], .. }) in
        camp.home.kits.iter().enumerate().filter(|(_, kit)| kit.present.get())
    {
        let _ =
            writeln!(text, "agent {index}{}\ntraits {index} {health} {speed} {sight}", list(worn));
    }
    let _ = writeln!(text, "bag{}\nstash{}", list(&camp.home.bag), list(&camp.stash));
    for (node, level) in camp.node_levels(rules).filter(|&(_, level)| level > 0) {
        let _ = writeln!(text, "node {} {level}", node.name);
    }
    text
}

/// An item as the profile writes it, such as `bandage`, `saber:rare:keen:burning` or `-`.
fn item_name(item: Item) -> String {
    let Some(kind) = item.kind() else { return "-".into() };
    let rarity =
        Some(item.rarity.get()).filter(|&rarity| rarity != Rarity::Common).map(Choice::name);
    [kind.name()]
        .into_iter()
        .chain(rarity)
        .chain(item.affixes().map(Choice::name))
        .collect::<Vec<_>>()
        .join(":")
}

/// Loads a profile into a new camp. An error names its line.
pub(crate) fn read(rules: &Rules, text: &str, camp: &mut Camp) -> Result<(), String> {
    let text = text.to_lowercase().replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r'])).map(|(number, line)| {
        (number, line.split('#').next().unwrap_or_default().split_whitespace().collect())
    });
    let mut lines: Vec<(usize, Vec<&str>)> = lines.collect();
    lines.retain(|(_, words)| !words.is_empty());
    if lines.is_empty() {
        return Err("the profile has no lines".into());
    }
    // `version` is read first, so that a newer file is not reported as damaged. `traits` lines are
    // read last, since they need their operative.
    lines.sort_by_key(|(_, words)| (words[0] != "version", words[0] == "traits"));
    camp.home = Outfit::default();
    let mut reader = Reader { rules, camp, version: 1, loose: Vec::new() };
    let mut given = BTreeMap::new();
    for (number, words) in &lines {
        let is_indexed = ["agent", "traits", "node"].contains(&words[0]);
        let subject = &words[..if is_indexed { words.len().min(2) } else { 1 }];
        let read = match given.insert(subject, number) {
            Some(earlier) if words[0] != "stash" => {
                Err(format!("line {earlier} already gives `{}`", subject.join(" ")))
            }
            _ => reader.line(words[0], &words[1..]),
        };
        read.map_err(|problem| format!("line {number}: {problem}"))?;
    }
    reader.finish()
}

struct Reader<'a> {
    rules: &'a Rules,
    camp: &'a mut Camp,
    version: u32,
    /// Items from the personal bags of format 1, which `finish` puts away.
    loose: Vec<Item>,
}

impl Reader<'_> {
    fn line(&mut self, key: &str, words: &[&str]) -> Result<(), String> {
        let record = &mut self.camp.record;
        match (key, words) {
            ("version", [word]) => match number(word, u32::MAX)? {
                0 => return Err("versions start at 1".into()),
                version => {
                    PROFILE.check(version).map_err(|newer| newer.to_string())?;
                    self.version = version;
                }
            },
            ("maxdepth", [word]) => record.max_depth = number(word, DEEPEST)?,
            ("runs", [word]) => record.runs = number(word, u32::MAX)?,
            ("extractions", [word]) => record.extractions = number(word, u32::MAX)?,
            ("sincerescue", [word]) => record.since_rescue = number(word, u32::MAX)?,
            ("xp", [word]) => record.xp = record.xp.saturating_add(number(word, u64::MAX)?),
            ("version" | "maxdepth" | "runs" | "extractions" | "sincerescue" | "xp", _) => {
                return Err(format!("`{key}` takes one number"));
            }
            ("upgrades", _) => {
                for word in words {
                    let level = number(word, 1000_u64)?;
                    record.xp = record.xp.saturating_add(
                        u64::from(self.rules.learning.old_upgrade_xp.get()) * level * (level + 1)
                            / 2,
                    );
                }
            }
            ("agent", [index, hands, armour, pocket, rest @ ..]) => {
                self.agent(number(index, SQUAD - 1)?, [hands, armour, pocket], rest)?
            }
            ("agent", _) => return Err(
                "`agent` takes a position, and then hands, armour and pocket, with - for nothing"
                    .into(),
            ),
            ("traits", [index, health, speed, sight]) => {
                let kit = &mut self.camp.home.kits[number(index, SQUAD - 1)?];
                if !kit.present.get() {
                    return Err("no `agent` has that position".into());
                }
                kit.traits = [number(health, 100)?, number(speed, 100)?, number(sight, 100)?];
            }
            ("traits", _) => {
                return Err(
                    "`traits` takes a position, and then points of health, speed and sight".into(),
                );
            }
            ("bag", _) if words.len() > BAG => return Err(format!("the bag has {BAG} cells")),
            ("bag", _) => self.camp.home.bag[..words.len()].copy_from_slice(&items(words)?),
            ("stash", _) => items(words)?.into_iter().try_for_each(|item| self.store(item))?,
            ("node", [name, level]) => {
                let level = number(level, LEVELS)?;
                let index =
                    self.camp.node_levels(self.rules).position(|(node, _)| node.name == *name);
                let index =
                    index.ok_or_else(|| format!("the tree has no node {}", quoted(name)))?;
                self.camp.tree.as_flattened_mut()[index] = level;
            }
            ("node", _) => return Err("`node` takes a name and a level".into()),
            _ => return Err(format!("a line starts with {KEYS}, not {}", quoted(key))),
        }
        Ok(())
    }

    fn agent(
        &mut self,
        index: usize,
        worn: [&str; Slot::COUNT],
        rest: &[&str],
    ) -> Result<(), String> {
        if rest.len() > if self.version == 1 { PERSONAL_BAG } else { 0 } {
            return Err(
                "that is more than an operative carries: the rest belongs in `bag` or `stash`"
                    .into(),
            );
        }
        let kit = &mut self.camp.home.kits[index];
        if kit.present.get() {
            return Err(format!("another line already gives agent {index}"));
        }
        for (&slot, item) in Slot::ALL.iter().zip(items(&worn)?) {
            match item.kind() {
                None if slot == Slot::Hands => return Err("an operative needs a weapon".into()),
                Some(kind) if kind.slot() != Some(slot) => {
                    return Err(format!("{kind} is not worn as {slot}"));
                }
                _ => kit.worn[slot.index()] = item,
            }
        }
        kit.present = true.into();
        self.loose.extend(items(rest)?);
        Ok(())
    }

    fn store(&mut self, item: Item) -> Result<(), String> {
        let pushed = if item.exists.get() { self.camp.stash.try_push(item) } else { Ok(()) };
        pushed.map_err(|_| format!("no stash holds over {STASH_CAPACITY} items"))
    }

    /// Completes the profile. Loose items that do not fit in the shared bag go into the stash, even
    /// beyond its cap.
    fn finish(mut self) -> Result<(), String> {
        if self.camp.living().next().is_none() {
            self.camp.home.kits[0] = Kit::explorer();
        }
        for item in std::mem::take(&mut self.loose) {
            match self.camp.home.bag.iter_mut().find(|cell| !cell.exists.get()) {
                Some(cell) => *cell = item,
                None => self.store(item)?,
            }
        }
        Ok(())
    }
}

fn items(words: &[&str]) -> Result<Vec<Item>, String> {
    words.iter().map(|word| item(word)).collect()
}

pub(crate) fn item(word: &str) -> Result<Item, String> {
    if word == "-" {
        return Ok(Item::none());
    }
    let mut parts = word.split(':');
    let plain = Item::of(term::<Kind>("item", parts.next().unwrap_or_default())?);
    let (rarities, affixes): (Vec<_>, Vec<_>) =
        parts.partition(|part| Rarity::from_name(part).is_some());
    if rarities.len() > 1 {
        return Err("an item has one rarity".into());
    }
    let rarity = rarities.first().and_then(|name| Rarity::from_name(name));
    let plain = Item { rarity: rarity.unwrap_or(Rarity::Common).into(), ..plain };
    affixes.into_iter().try_fold(plain, |item, part| {
        item.with(term::<Affix>("rarity or affix", part)?)
            .ok_or("an item has at most three affixes".to_owned())
    })
}

fn term<C: Choice>(what: &str, word: &str) -> Result<C, String> {
    C::from_name(word)
        .ok_or_else(|| format!("there is no {what} {}: try {}", quoted(word), C::NAMES.join(", ")))
}

fn number<N: FromStr + PartialOrd + std::fmt::Display>(word: &str, most: N) -> Result<N, String> {
    word.parse()
        .ok()
        .filter(|number| *number <= most)
        .ok_or_else(|| format!("expected a whole number from 0 to {most}, not {}", quoted(word)))
}

fn quoted(word: &str) -> String {
    format!("{:?}", &word[..word.floor_char_boundary(40)])
}
