//! The selected towers: their figures, upgrades, priority and active ability.

use std::collections::BTreeMap;

use egui::{Align2, RichText, Ui, vec2};
use gemlock_core::Choice;

use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Priority, Quality, Refusal, Stats, Track};
use gemlock_viewer::{Keys, theme};

use super::{section, share};
use crate::format::{abbreviated, title};
use crate::hud::icon::Icon;
use crate::play::selection::Kind;
use crate::play::widgets::{Plate, resource_icon, topic, tower_heading, tower_icon};
use crate::play::{GemTdInterface, Table, actions, descriptions};

impl GemTdInterface {
    pub(super) fn show_towers(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        self.show_offers(ui, table, keys);
        let (board, selected) = (table.board, self.selected_towers(table));
        match selected[..] {
            [] if self.selection.is_empty() => return self.show_idle(ui, table, keys),
            [] => {}
            [at] => self.show_tower(ui, table, at),
            _ => {
                section(ui, &format!("{} towers", selected.len()));
                self.show_kinds(ui, table, selected.iter().map(|&at| &board.towers[at]), true);
            }
        }
        let must_keep = table.must_keep() && table.is_own;
        if must_keep && matches!(selected[..], [at] if board.towers[at].fresh.get()) {
            let button = theme::primary(keys.titled("Keep this gem", &actions::KEEP));
            if ui.add_sized([ui.available_width(), 28.0], button).clicked() {
                self.keep(table);
            }
        }
        if !selected.is_empty() {
            self.show_priorities(ui, table, keys);
            Track::ALL
                .iter()
                .for_each(|&track| self.show_upgrade(ui, table, keys, track, &selected));
            self.show_active(ui, table, keys);
        }
        self.show_stones(ui, table, keys);
    }

    fn show_idle(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let Table { rules, board, .. } = *table;
        if board.fresh_gems().next().is_some() {
            section(ui, "This round's gems");
        }
        for (at, gem) in board.fresh_gems() {
            let (name, stats) = (descriptions::tower_name(rules, gem), self.cache().stats()[at]);
            let plate = Plate::new(
                ui,
                &format!("Gem {at}: {name}"),
                vec2(ui.available_width(), 34.0),
                true,
                false,
            );
            plate.image(Align2::LEFT_CENTER, [4.0, 0.0], &tower_icon(ui, rules, gem, 26.0));
            plate.clipped_text([38.0, -7.0], &name, 13.0, theme::TEXT, 260.0);
            plate.clipped_text(
                [38.0, 8.0],
                &descriptions::summary(&stats),
                11.0,
                theme::MUTED,
                264.0,
            );
            if plate.explained(None::<&str>, |ui| tower_heading(ui, rules, gem, &stats)) {
                self.selection = [gem.cell].into();
            }
        }
        if board.towers.is_empty() {
            ui.add_space(6.0);
            ui.weak(if table.can_build() {
                "Click a free cell to place a gem."
            } else {
                "There are no towers yet."
            });
            return;
        }
        section(ui, "Select by type")
            .on_hover_text(keys.titled("All towers", &actions::SELECT_ALL));
        self.show_kinds(ui, table, board.towers.iter(), false);
        if !table.is_before_wave() {
            section(ui, "Most damage");
            self.show_dealers(ui, table, 7);
        }
    }

    /// A button for each type among the towers, which selects those.
    fn show_kinds<'a>(
        &mut self,
        ui: &mut Ui,
        table: &Table<'_>,
        towers: impl Iterator<Item = &'a Tower>,
        narrows: bool,
    ) {
        let mut kinds = BTreeMap::<Kind, (Tower, usize)>::new();
        for tower in towers {
            let sample = Tower { quality: Quality::Normal.into(), ..*tower };
            kinds.entry(Kind::of(tower)).or_insert((sample, 0)).1 += 1;
        }
        let size = vec2(share(ui, 5), 32.0);
        ui.horizontal_wrapped(|ui| {
            for (kind, (sample, count)) in kinds {
                let name =
                    title(sample.recipe().map_or(sample.gem.get().name(), |recipe| {
                        table.rules.specials.name(recipe)
                    }));
                let plate = Plate::new(ui, &format!("All {name}"), size, true, false);
                plate.image(
                    Align2::LEFT_CENTER,
                    [3.0, 0.0],
                    &tower_icon(ui, table.rules, &sample, 26.0),
                );
                plate.text(Align2::RIGHT_CENTER, [-6.0, 0.0], count, 14.0, theme::TEXT);
                if plate.response.on_hover_text(format!("Select these {count} × {name}")).clicked()
                {
                    let among = std::mem::take(&mut self.selection);
                    self.select_where(table, |tower| {
                        Kind::of(tower) == kind && (!narrows || among.contains(&tower.cell))
                    });
                }
            }
        });
    }

    fn show_tower(&self, ui: &mut Ui, table: &Table<'_>, at: usize) {
        let (tower, turret, stats) =
            (&table.board.towers[at], table.board.turrets[at], &self.cache().stats()[at]);
        ui.add_space(2.0);
        tower_heading(ui, table.rules, tower, stats);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
            ui.spacing_mut().interact_size.y = 17.0;
            let mut figure = |name: &str, value: &str, meaning: &str| {
                let mut job = egui::text::LayoutJob::default();
                for (text, gap, color) in [(name, 0.0, theme::MUTED), (value, 4.0, theme::TEXT)] {
                    job.append(
                        text,
                        gap,
                        egui::TextFormat::simple(egui::FontId::proportional(13.0), color),
                    );
                }
                ui.add(egui::Label::new(job).extend()).on_hover_text(meaning);
            };
            descriptions::stat_list(stats)
                .iter()
                .for_each(|each| figure(each.name, &each.value, each.tooltip));
            figure(
                "Dealt",
                &abbreviated(turret.damage).to_string(),
                "The health that it has taken in the whole match.",
            );
            figure(
                "Kills",
                &turret.kills.to_string(),
                "The creeps that it has killed in the whole match.",
            );
        });
        if tower.disabled.get() {
            ui.colored_label(theme::DANGER, Refusal::Disabled.to_string());
        }
    }

    fn show_priorities(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let (shared, size) = (self.priority(table), vec2(share(ui, Priority::COUNT), 24.0));
        ui.horizontal(|ui| {
            for &priority in Priority::ALL {
                let (name, is_chosen) = (title(priority.name()), shared == Some(priority));
                let plate = Plate::new(ui, &name, size, true, is_chosen);
                plate.text(
                    Align2::CENTER_CENTER,
                    [0.0, 0.0],
                    &name,
                    12.5,
                    if is_chosen { theme::ACCENT } else { theme::MUTED },
                );
                if plate.explained(None::<&str>, |ui| {
                    topic(ui, keys.titled("Target priority", &actions::PRIORITY));
                    ui.label(descriptions::priority(priority));
                }) && table.is_own
                {
                    self.set_priority(table, priority);
                }
            }
        });
    }

    fn show_upgrade(
        &mut self,
        ui: &mut Ui,
        table: &Table<'_>,
        keys: &Keys,
        track: Track,
        selected: &[usize],
    ) {
        let (Table { rules, board, .. }, action) = (*table, &actions::UPGRADES[track.index()]);
        let purchase = self.purchase(table, track);
        if matches!(purchase, Err(Refusal::NoEffect)) {
            return;
        }
        let shortage = purchase.as_ref().map_or_else(
            |refusal| Some(*refusal),
            |it| it.cells.is_empty().then_some(Refusal::NotEnoughGold),
        );
        let (refusal, mut name) =
            (board.check_workshop_open().err().or(shortage), title(track.name()));
        let mut changes = Vec::new();
        if let [at] = *selected {
            let (tower, before) = (&board.towers[at], &self.cache().stats()[at]);
            let after = Stats::of(rules, &tower.upgraded(track), &board.hero).under(before.auras);
            changes.extend(
                descriptions::changes(before, &after).into_iter().filter(|_| purchase.is_ok()),
            );
            if let Some(levels) = rules.upgrades.levels(track) {
                name = format!("{name} {}/{}", tower.levels[track.index()], levels.gold.len());
            }
        }
        let summary = match (&purchase, changes.first()) {
            (Err(_), _) => "at its best".into(),
            (Ok(purchase), _) if selected.len() > 1 => {
                format!("for {} of {}", purchase.cells.len(), selected.len())
            }
            (_, Some((Some(old), new))) if old.len() < 7 => format!("{old} » {}", new.value),
            (_, Some((Some(_), new))) => format!("» {}", new.value),
            (_, Some((None, new))) => format!("{} {}", new.name, new.value),
            (_, None) => String::new(),
        };
        let plate = Plate::new(
            ui,
            action.label,
            vec2(ui.available_width(), 24.0),
            refusal.is_none() || !table.is_own,
            false,
        );
        plate.clipped_text([6.0, 0.0], &keys.label(action), 11.0, theme::MUTED, 18.0);
        plate.clipped_text([24.0, 0.0], &name, 13.0, theme::TEXT, 90.0);
        plate.clipped_text(
            [116.0, 0.0],
            &summary,
            12.5,
            if purchase.is_ok() { theme::GOOD } else { theme::MUTED },
            138.0,
        );
        if let Ok(purchase) = &purchase {
            plate.image(Align2::RIGHT_CENTER, [-5.0, 0.0], &resource_icon(ui, Icon::Gold, 12.0));
            plate.text(
                Align2::RIGHT_CENTER,
                [-20.0, 0.0],
                abbreviated(purchase.price.0),
                13.0,
                theme::ACCENT,
            );
        }
        let is_clicked = plate.explained(refusal, |ui| {
            topic(ui, keys.titled(action.label, action));
            ui.label(descriptions::track(track));
            for (old, new) in changes {
                ui.colored_label(theme::GOOD, format!("{}: {} » {}", new.name, old.unwrap_or("none".into()), new.value));
            }
            if selected.len() > 1 {
                ui.weak("One level each, for as many as your gold allows. Those that have dealt most come first.");
            }
        });
        if is_clicked && table.is_own {
            self.upgrade(table, track);
        }
    }

    fn show_active(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let casters = self.casters(table);
        let Some(special) =
            casters.first().and_then(|&at| table.board.towers[at].special(table.rules))
        else {
            return;
        };
        let refusals =
            casters.iter().map(|&at| table.board.ready_active(table.rules, at, table.now).err());
        let refusal = refusals.min_by_key(Option::is_some).flatten();
        let name = match casters.len() {
            1 => format!(
                "{} for {} gold",
                title(special.active.kind.name()),
                special.active.gold.get()
            ),
            count => format!("Activate {count}"),
        };
        ui.horizontal(|ui| {
            let plate = Plate::new(ui, "Activate", vec2(200.0, 26.0), refusal.is_none(), false);
            plate.text(
                Align2::CENTER_CENTER,
                [0.0, 0.0],
                keys.titled(&name, &actions::ACTIVATE),
                13.0,
                theme::WARNING,
            );
            if plate.explained(refusal, |ui| drop(ui.label(descriptions::active(&special.active))))
                && table.is_own
            {
                self.activate(table);
            }
            let meaning = keys.titled(
                "Pays for it whenever it is ready and a creep is in range",
                &actions::AUTOCAST,
            );
            let autocast = ui.add_enabled(
                table.is_own,
                egui::Checkbox::new(&mut self.is_autocast(table), "Autocast"),
            );
            if autocast.on_hover_text(meaning).clicked() {
                self.toggle_autocast(table);
            }
        });
    }

    fn show_stones(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let stones = self.selected_stones(table).len() as u64;
        if stones == 0 {
            return;
        }
        section(ui, &gemlock_text::count(stones, "stone"));
        ui.label(RichText::new("A wall that does not fight.").weak());
        let price = stones * u64::from(table.rules.combine.stone_removal_gold.get());
        let button =
            egui::Button::new(keys.titled(&format!("Remove for {price} gold"), &actions::REMOVE));
        if ui.add_enabled(table.is_own, button).clicked() {
            self.remove_stones(table);
        }
    }
}
