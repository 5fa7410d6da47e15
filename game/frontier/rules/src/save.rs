//! The campaign's save format. The same text is the file on disk and the start data of the next
//! match.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use gemlock_core::ruleset::{Every, FileFormat, Int, List, Ruleset, RulesetError, require};
use gemlock_core::{Choice, tables};

use crate::ruleset::Rules;
use crate::state::{Building, Lord, MAX_COUNT, Slot, TOP_LEVEL, WORKSHOP_SIDE};
use crate::{Cell, Generator, House, Item, Resource, TICK_RATE};

const FORMAT: u32 = 1;

/// A house's progress is rounded down to this many seconds. Otherwise the file would change on
/// every frame.
const WORK_STEP_S: u32 = 5;

type Amount = Int<0, MAX_COUNT>;

tables! {
    Save {
        format: Int<FORMAT, FORMAT>,
        gold: Amount,
        orders: Amount,
        specials: Amount,
        cleared: List<String, 0, 64>,
        raw: Every<Resource, Amount>,
        stock: Every<Item, Amount>,
        houses: Every<House, SavedHouse>,
        expansions: Int<0, 8>,
        workshop: List<String, 8, WORKSHOP_SIDE>,
    }

    SavedHouse {
        level: Int<0, { TOP_LEVEL as u32 }>,
        stored: Int<0, 99>,
        seconds: Int<0, 86_400>,
    }
}

impl Ruleset for Save {}

const SAVE: FileFormat = FileFormat { file: "save", program: "the game", newest: FORMAT };

/// Serialises the campaign. A level in progress is not saved, and the items carried into it are
/// written as stock.
pub(crate) fn write(rules: &Rules, lord: &Lord) -> String {
    let Lord { realm, level, .. } = lord;
    let stock = std::array::from_fn::<_, { Item::COUNT }, _>(|item| {
        let is_lent = level.is_running();
        (realm.stock[item] + if is_lent { u32::from(level.brought[item]) } else { 0 })
            .min(MAX_COUNT)
    });
    let cleared = (0..).zip(rules.nodes.iter()).filter(|(index, _)| realm.has_cleared(*index));
    let cleared: Vec<_> = cleared.map(|(_, node)| &node.name).collect();
    let mut text = format!(
        "# A campaign of Kingdom Frontier.\nformat = {FORMAT}\ngold = {}\norders = {}\nspecials = {}\n\
         cleared = {cleared:?}\nraw = {}\nstock = {}\n",
        realm.gold,
        realm.orders,
        realm.specials,
        table::<Resource>(realm.raw),
        table::<Item>(stock),
    );
    for (house, Building { frames, level, stored }) in House::ALL.iter().zip(realm.houses) {
        let seconds = frames / TICK_RATE / WORK_STEP_S * WORK_STEP_S;
        let _ = writeln!(
            text,
            "houses.{house} = {{ level = {level}, stored = {stored}, seconds = {seconds} }}"
        );
    }
    let [width, height] = realm.workshop_size();
    let _ = writeln!(text, "expansions = {}\nworkshop = [", realm.expansions);
    for row in &lord.workshop[..height] {
        let _ = writeln!(
            text,
            "  {:?},",
            row[..width].iter().map(|&slot| slot_name(slot)).collect::<Vec<_>>().join(" ")
        );
    }
    text + "]\n"
}

fn table<C: Choice>(values: impl IntoIterator<Item = impl Display>) -> String {
    let entries: Vec<_> =
        C::NAMES.iter().zip(values).map(|(name, value)| format!("{name} = {value}")).collect();
    format!("{{ {} }}", entries.join(", "))
}

/// A slot as the save writes it, such as `apple3`, `chef_hat1` or `.`.
fn slot_name(slot: Slot) -> String {
    match slot.as_generator() {
        _ if slot.is_empty() => ".".into(),
        Some(generator) => format!("{generator}{}", slot.level),
        None => format!("{}{}", slot.resource.get(), slot.level),
    }
}

/// Loads a save into a new lord.
pub(crate) fn read(rules: &Rules, text: &str, lord: &mut Lord) -> Result<(), RulesetError> {
    let (save, realm) = (SAVE.parse::<Save>(text)?, &mut lord.realm);
    realm.gold = save.gold.get();
    realm.orders = save.orders.get();
    realm.specials = save.specials.get();
    realm.raw = std::array::from_fn(|index| save.raw[Resource::ALL[index]].get());
    realm.stock = std::array::from_fn(|index| save.stock[Item::ALL[index]].get());
    realm.houses = std::array::from_fn(|index| {
        let SavedHouse { level, stored, seconds } = &save.houses[House::ALL[index]];
        Building {
            frames: seconds.get() * TICK_RATE,
            level: level.get() as u16,
            stored: stored.get() as u16,
        }
    });
    for name in save.cleared.iter() {
        let node = rules.node_named(&name.replace(' ', "_")).ok_or_else(|| {
            RulesetError::at("cleared", format!("these rules have no node {name:?}"))
        })?;
        realm.cleared |= 1 << node;
    }
    realm.expansions = save.expansions.get() as u16;
    let [width, height] = realm.workshop_size();
    let problem = format!("expected {height} rows, for {} expansions", save.expansions);
    require(save.workshop.len() == height, "workshop", problem)?;
    lord.workshop = Default::default();
    let words = slots_by_name();
    for (y, row) in (0..).zip(save.workshop.iter()) {
        let key = format!("workshop[{y}]");
        let problem = format!("expected {width} cells, for {} expansions", save.expansions);
        require(row.split_whitespace().count() == width, &key, problem)?;
        for (x, word) in (0..).zip(row.split_whitespace()) {
            let unknown = || {
                RulesetError::at(
                    &key,
                    format!("expected a cell such as apple3, saw1 or ., not {word:?}"),
                )
            };
            Cell::new(x, y).set(&mut lord.workshop, *words.get(word).ok_or_else(unknown)?);
        }
    }
    let makes = |generator| rules.workshop.generators[generator].iter();
    let is_made = |wanted| {
        lord.slots()
            .filter_map(|(_, slot)| slot.as_generator())
            .flat_map(makes)
            .any(|made| made == wanted)
    };
    let lacking =
        Generator::ALL[..3].iter().copied().flat_map(makes).find(|wanted| !is_made(*wanted));
    if let Some(wanted) = lacking {
        return Err(RulesetError::at("workshop", format!("expected a generator for {wanted}")));
    }
    Ok(())
}

fn slots_by_name() -> BTreeMap<String, Slot> {
    let pieces = Resource::ALL.iter().map(|&resource| Slot::piece(resource, 1));
    let kinds = pieces.chain(Generator::ALL.iter().map(|&generator| Slot::of(generator, 1)));
    let all =
        kinds.flat_map(|kind| (1..=kind.top_level()).map(move |level| Slot { level, ..kind }));
    all.chain([Slot::default()]).map(|slot| (slot_name(slot), slot)).collect()
}
