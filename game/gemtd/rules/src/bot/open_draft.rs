//! What a bot makes of an open draft: it lays the shape of a recipe that the gems allow, and puts its
//! strong gems on its best cells.

use std::cmp::Reverse;

use super::Player;
use super::combining::tweaks;
use super::site_picker::SitePicker;
use super::valuation::effective_dps;
use crate::map::{Cell, Grid};
use crate::ruleset::{RecipeSource, Rules};
use crate::state::{Board, Tower};
use crate::{GemTd, Pattern, Stats, Track};

/// A gem is a prize if its best cell lets it add this much to the board. A wall of the maze adds less.
const PRIZE_PERCENT: u64 = 12;

/// How many of the best cells are tried for a prize or a shape.
const ANCHORS: usize = 60;

/// How much better a cell counts for being a wall of the maze, and so costing no progress.
const WALL_PERCENT: u64 = 20;

/// A recipe that a round's gems allow.
struct Craft {
    result: Tower,
    shape: Pattern,
    /// Its parts, as positions in the order of building.
    parts: Vec<usize>,
}

impl Player {
    /// Claims cells for the parts of a recipe and for the strongest gems, and notes them in `sites`,
    /// which is in the order of building.
    pub(super) fn place_prizes(
        &mut self,
        game: &GemTd,
        board: &Board,
        picker: &mut SitePicker<'_>,
        sites: &mut [Option<Cell>],
    ) {
        if !game.has_open_draft() || self.style.prizes == 0 || self.blunders() {
            return;
        }
        // What is built beside the maze must not block its route once the maze is complete.
        let mut planned = SitePicker::new(game, picker.walls.clone(), usize::MAX);
        planned.claim_first_of(self.blueprint.iter().copied());
        let anchors = self.anchors(game, &picker.walls);
        let mut finder = Finder { bot: self, game, board, picker, planned, anchors };
        let gems = coming(game, board);
        let mut prizes = usize::from(self.style.prizes);
        if let Some(craft) = self.best_craft(game, board, &gems)
            && let Some(cells) = finder.claim_shape(&craft.result, craft.shape, craft.parts.len())
        {
            craft.parts.iter().zip(cells).for_each(|(&gem, cell)| sites[gem] = Some(cell));
            prizes -= 1;
        }

        let gems = self.paired(game.rules(), &gems, sites);
        let values = board.towers.iter().map(|tower| self.value(game, board, tower));
        let least = values.fold(0, u64::saturating_add) / 100 * PRIZE_PERCENT;
        for gem in self.best_gems_first(game, board, sites) {
            if prizes > 0 && gems[gem].power_percent > 0 {
                sites[gem] = finder.claim_single(&gems[gem], least);
                prizes -= usize::from(sites[gem].is_some());
            }
        }
    }

    /// The free cells that most creeps pass, and those beside the strongest towers.
    fn anchors(&self, game: &GemTd, walls: &Grid) -> Vec<Cell> {
        let mut free: Vec<Cell> = walls.cells().filter(|&cell| walls.is_free(cell)).collect();
        free.sort_by_cached_key(|&cell| Reverse(self.traffic.site_value(cell)));
        let rest = free.split_off(ANCHORS.min(free.len()));
        free.extend(rest.into_iter().filter(|&cell| self.is_supporting(game, cell)));
        free
    }

    /// The gems that have no site yet, as positions in the order of building. In a blind draft they
    /// keep that order.
    pub(super) fn best_gems_first(
        &self,
        game: &GemTd,
        board: &Board,
        sites: &[Option<Cell>],
    ) -> impl Iterator<Item = usize> + use<> {
        let gems = self.paired(game.rules(), &coming(game, board), sites);
        let mut open: Vec<usize> = (0..sites.len()).filter(|&gem| sites[gem].is_none()).collect();
        if self.style.prizes > 0 {
            let strength = |gem| strength(game.rules(), board, gem);
            open.sort_by_key(|&gem| Reverse(gems.get(gem).map(strength)));
        }
        open.into_iter()
    }

    /// The gems as they will be once the pairs among those without a site are combined. The second of
    /// a pair is left with no power.
    fn paired(&self, rules: &Rules, gems: &[Tower], sites: &[Option<Cell>]) -> Vec<Tower> {
        let mut gems = gems.to_vec();
        let pair = rules.combine.alike.iter().find(|alike| alike.count.get() == 2);
        let Some(pair) = pair.filter(|_| self.style.combines) else { return gems };
        for first in (0..gems.len()).filter(|&gem| sites[gem].is_none()) {
            let is_twin = |&other: &usize| sites[other].is_none() && gems[other] == gems[first];
            if let Some(second) = (first + 1..gems.len()).find(is_twin) {
                let quality = gems[first].quality.get().raised(pair.qualities.get()).into();
                gems[first] = Tower { quality, fresh: false.into(), ..gems[first] };
                gems[second].power_percent = 0;
            }
        }
        gems
    }

    /// The recipe that adds most to the gems, if need be after one of them is changed.
    fn best_craft(&self, game: &GemTd, board: &Board, gems: &[Tower]) -> Option<Craft> {
        let rules = game.rules();
        let is_wanted = self.style.combines && self.style.lays_shapes;
        if !is_wanted || rules.combine.recipes_from != RecipeSource::Round {
            return None;
        }
        let changes = (0..gems.len()).flat_map(|at| {
            tweaks(rules, board, &self.style, &gems[at]).map(move |(_, changed)| (at, changed))
        });
        let mut best = (0, None);
        for (at, changed) in [(0, *gems.first()?)].into_iter().chain(changes) {
            let mut gems = gems.to_vec();
            gems[at] = changed;
            for (recipe, _, special) in rules.specials.iter() {
                if !special.is_met_by(gems.iter()) {
                    continue;
                }
                let sets = (0_u32..1 << gems.len())
                    .filter(|set| set.count_ones() as usize == special.parts.len());
                for set in sets {
                    let parts: Vec<_> = (0..gems.len()).filter(|gem| set >> gem & 1 == 1).collect();
                    let towers = || parts.iter().map(|&gem| &gems[gem]);
                    if !special.is_met_by(towers()) {
                        continue;
                    }
                    let result = gems[parts[0]].crafted(rules, recipe, towers());
                    let apart: u64 = towers().map(|part| strength(rules, board, part)).sum();
                    let gain = strength(rules, board, &result).saturating_sub(apart);
                    if gain > best.0 {
                        best = (gain, Some(Craft { result, shape: special.shape, parts }));
                    }
                }
            }
        }
        best.1
    }
}

/// Finds the best cells that fit both the board and the finished maze.
struct Finder<'a, 'game> {
    bot: &'a Player,
    game: &'a GemTd,
    board: &'a Board,
    picker: &'a mut SitePicker<'game>,
    planned: SitePicker<'a>,
    anchors: Vec<Cell>,
}

impl Finder<'_, '_> {
    fn is_wall(&self, cell: Cell) -> bool {
        self.planned.sites.contains(&cell)
    }

    /// What a tower is worth on the first of some cells, with a bonus for each that is a wall.
    fn worth(&self, tower: &Tower, cells: &[Cell]) -> u64 {
        let walls = cells.iter().filter(|&&cell| self.is_wall(cell)).count() as u64;
        let (Self { bot, game, board, .. }, tower) = (self, Tower { cell: cells[0], ..*tower });
        // Raising a gem's quality so that it resonates costs little.
        let raised = tower.upgraded(game.rules(), Track::Quality);
        let support =
            bot.support(game, board, &tower).max(bot.support(game, board, &raised) * 2 / 3);
        let value = bot.value(game, board, &tower).saturating_add(support);
        value.saturating_mul(100 + WALL_PERCENT * walls) / 100
    }

    fn claim(&mut self, cells: &[Cell]) -> bool {
        let beside: Vec<Cell> = cells.iter().copied().filter(|&cell| !self.is_wall(cell)).collect();
        cells.iter().all(|&cell| self.picker.walls.is_free(cell))
            && self.planned.claim_all_or_none(&beside)
            && self.picker.claim_all_or_none(cells)
    }

    /// A free cell, or one whose stone the bot can pay to remove, on which the tower is worth at least so
    /// much.
    fn claim_single(&mut self, tower: &Tower, least: u64) -> Option<Cell> {
        let price = self.game.rules().combine.stone_removal_gold.get();
        let can_rebuild = self.bot.style.rebuilds
            && self.board.player.gold.0 >= price * u32::from(self.bot.style.prizes);
        let stones = self.board.stones.iter().filter(|stone| {
            can_rebuild
                && stone.round < self.board.player.round
                && !self.picker.sites.contains(&stone.cell)
        });
        let stones: Vec<Cell> = stones.map(|stone| stone.cell).collect();
        let cells =
            self.anchors.iter().chain(&stones).map(|&cell| (self.worth(tower, &[cell]), cell));
        let mut cells: Vec<_> = cells.filter(|&(worth, _)| worth >= least).collect();
        cells.sort_by_key(|&(worth, _)| Reverse(worth));
        let (_, cell) =
            cells.into_iter().find(|(_, it)| stones.contains(it) || self.claim(&[*it]))?;
        if stones.contains(&cell) {
            self.picker.sites.push(cell);
        }
        Some(cell)
    }

    fn claim_shape(&mut self, result: &Tower, shape: Pattern, parts: usize) -> Option<Vec<Cell>> {
        let outlines = outlines(shape, parts as i32);
        let place = |anchor: Cell, outline: &Vec<(i32, i32)>| {
            let cells = outline.iter().map(|&(dx, dy)| anchor.offset(dx, dy));
            let is_free = |cell: &Cell| self.picker.walls.is_free(*cell);
            cells.map(|cell| cell.filter(is_free)).collect::<Option<Vec<Cell>>>()
        };
        let anchors = self.anchors.iter().copied();
        let mut ways: Vec<_> =
            anchors.flat_map(|at| outlines.iter().filter_map(move |it| place(at, it))).collect();
        ways.sort_by_cached_key(|cells| Reverse(self.worth(result, cells)));
        ways.into_iter().find(|cells| self.claim(cells))
    }
}

/// Ways to lay a shape, as offsets from the cell that the result will stand on.
fn outlines(shape: Pattern, parts: i32) -> Vec<Vec<(i32, i32)>> {
    let run = |dy: i32| (0..parts).map(|step| (step, step * dy)).collect::<Vec<_>>();
    let block = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0)][..parts as usize].to_vec();
    let upright = match shape {
        Pattern::Line => vec![run(0), run(1)],
        Pattern::Touching => vec![run(0), run(1), block],
        Pattern::Corner | Pattern::Square => vec![block],
        Pattern::Cross => vec![vec![(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]],
    };
    let turned = |outline: &Vec<(i32, i32)>| Some(outline.iter().map(|&(x, y)| (-y, x)).collect());
    upright.into_iter().flat_map(|it| std::iter::successors(Some(it), turned).take(4)).collect()
}

/// The gems that an open draft shows, as towers with no cell yet.
fn coming(game: &GemTd, board: &Board) -> Vec<Tower> {
    let tower = |(gem, quality)| Tower::gem(Cell::default(), gem, quality, board.player.round);
    board.coming_gems(game).map(tower).collect()
}

/// A tower's value wherever it stands. Its range counts as the length of route that it covers.
fn strength(rules: &Rules, board: &Board, tower: &Tower) -> u64 {
    let stats = Stats::of(rules, tower, &board.hero);
    effective_dps(&stats).saturating_mul(stats.range.percent(1000).floor() as u64)
}
