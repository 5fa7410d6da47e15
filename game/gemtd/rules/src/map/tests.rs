use gemlock_core::{Fx, Rng};

use super::*;

fn maze(text: &str) -> Maze {
    text.parse().unwrap()
}

fn lengths(text: &str) -> Vec<String> {
    maze(text).solve().unwrap().iter().map(|leg| leg.length.to_string()).collect()
}

fn mistake(text: &str) -> String {
    text.parse::<Maze>().unwrap_err().to_string()
}

#[test]
fn a_diagonal_costs_the_root_of_two_and_needs_both_side_cells() {
    assert_eq!(lengths("S.\n.E"), ["1.414"]);
    assert_eq!(lengths("S#\n.E"), ["2.000"]);
    let blocked = maze("S1#\n.#E").solve().unwrap_err();
    assert_eq!(blocked.to_string(), "the route is blocked: there is no path from 1 to E (leg 2)");
}

#[test]
fn of_equal_paths_it_takes_the_one_that_keeps_its_direction() {
    let cells = maze("S....\n.....\n....E").solve().unwrap().remove(0).cells;
    let cells: Vec<_> = cells.iter().map(|cell| (cell.x, cell.y)).collect();
    assert_eq!(cells, [(0, 0), (1, 0), (2, 0), (3, 1), (4, 2)]);
}

#[test]
fn the_longest_diagonal_keeps_its_precision() {
    let (walls, points) = (Grid::new(256, 256), vec![Cell::new(0, 0), Cell::new(255, 255)]);
    assert_eq!(lengths(&Maze { walls, points }.to_string()), ["360.624"]);
}

/// Relaxes every step until nothing changes, and counts straight and diagonal steps separately.
fn slow_length(grid: &Grid, from: Cell, to: Cell) -> Option<u64> {
    let length =
        |(straight, diagonal): (u64, u64)| straight * 1_000_000_000 + diagonal * 1_414_213_562;
    let mut best = std::collections::BTreeMap::from([(from, (0, 0))]);
    loop {
        let before = best.clone();
        for (&cell, &(straight, diagonal)) in &before {
            for next in grid.cells().filter(|&next| next.touches(cell)) {
                let crossed = [next, Cell::new(next.x, cell.y), Cell::new(cell.x, next.y)];
                let is_diagonal = u64::from(next.distance_squared(cell) == 2);
                let steps = (straight + 1 - is_diagonal, diagonal + is_diagonal);
                let is_better = best.get(&next).is_none_or(|&old| length(steps) < length(old));
                if is_better && crossed.iter().all(|&cell| grid.is_free(cell)) {
                    best.insert(next, steps);
                }
            }
        }
        if best == before {
            return best.get(&to).map(|&steps| (length(steps) + 500_000) / 1_000_000);
        }
    }
}

#[test]
fn lengths_and_blocks_agree_with_a_plain_search_on_random_grids() {
    let ends = [Cell::new(0, 0), Cell::new(8, 6)];
    for seed in 0..20 {
        let (mut grid, mut rng) = (Grid::new(9, 7), Rng::new(seed, 0));
        let mut finder = PathFinder::new(&grid);
        for _ in 0..60 {
            let cell = Cell::new(rng.below(9) as u8, rng.below(7) as u8);
            let mut walled = grid.clone();
            walled.set_blocked(cell, true);
            let expected = slow_length(&walled, ends[0], ends[1]).filter(|_| cell != ends[0]);
            let found = finder.find(&walled, ends[0], ends[1], |_| ());
            assert_eq!(found.map(Distance::thousandths), expected, "seed {seed}");
            assert_eq!(
                finder.would_disconnect(&grid, &ends, cell),
                expected.is_none(),
                "seed {seed}"
            );
            if expected.is_some() {
                grid = walled;
            }
        }
    }
}

/// The walls and points of a small board, after each of many changes. Most add a wall.
fn changing_boards(seed: u64) -> impl Iterator<Item = (Grid, [Cell; 4])> {
    let points = [(0, 0), (11, 2), (3, 8), (11, 9)].map(|(x, y)| Cell::new(x, y));
    let (mut grid, mut rng) = (Grid::new(12, 10), Rng::new(seed, 0));
    (0..60).map(move |_| {
        for _ in 0..1 + rng.below(2) {
            grid.set_blocked(Cell::new(rng.below(12) as u8, rng.below(10) as u8), rng.chance(70));
        }
        (grid.clone(), points)
    })
}

#[test]
fn legs_that_are_kept_equal_legs_that_are_searched() {
    let (mut kept, mut searched) = (0, 0);
    for seed in 0..100 {
        let (grid, points) = changing_boards(seed).next().unwrap();
        let mut finder = PathFinder::new(&grid);
        let mut legs = Legs::new(&mut finder, &grid, &points);
        for (grid, _) in changing_boards(seed) {
            *if legs.update(&mut finder, &grid, &points) { &mut searched } else { &mut kept } += 1;
            assert_eq!(legs.paths(), Legs::new(&mut finder, &grid, &points).paths(), "seed {seed}");
        }
    }
    assert!(kept > searched && searched > 1000, "{kept} {searched}");
}

#[test]
fn the_passes_through_a_circle_hold_all_of_the_route_in_it_and_little_else() {
    let mut rng = Rng::new(1, 1);
    for (grid, points) in (0..4).flat_map(changing_boards) {
        let mut route = Route::with_capacity(&grid, points.len());
        match rng.chance(20) {
            true => route = Route::flight(&points),
            false => route.walk(&mut PathFinder::new(&grid), &grid, &points),
        }
        let centre = Cell::new(rng.below(12) as u8, rng.below(10) as u8).centre();
        let radius = Fx::ratio(rng.below(24).into(), 4);
        let passes: Vec<_> = route.passes(centre, radius).collect();
        for progress in (0..=route.length().to_bits()).step_by(777).map(Fx::from_bits) {
            let is_passed = passes.iter().any(|&[from, to]| (from..=to).contains(&progress));
            let is_within = |radius| centre.is_within(radius, route.position(progress));
            assert!(if is_passed {
                is_within(radius + Fx::ratio(1, 16))
            } else {
                !is_within(radius)
            });
        }
    }
}

#[test]
fn a_route_turns_progress_into_a_position() {
    let Maze { walls, points } = maze("S..1\n....\n.E..");
    let mut route = Route::with_capacity(&walls, points.len());
    route.walk(&mut PathFinder::new(&walls), &walls, &points);
    let at = |thousandths| {
        let point = route.position(Fx::ratio(thousandths, 1000));
        format!("{:.2} {:.2}", point.x, point.y)
    };
    let expected = ["0.00 0.00", "1.50 0.00", "3.00 0.00", "2.00 1.00", "1.00 2.00"];
    assert_eq!([-5, 1500, 3000, 4414, 99_000].map(at), expected);
    assert_eq!(
        route.leg_ends().iter().map(|end| format!("{end:.3}")).collect::<Vec<_>>(),
        ["3.000", "5.828"]
    );
    assert_eq!(route.corners().count(), 3);
}

#[test]
fn a_maze_reads_the_same_however_it_was_saved_and_prints_as_it_reads() {
    let clean = "S.#.\n.1#2\n...E\n";
    assert_eq!(maze(clean).to_string(), clean);
    let saved = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        format!("\n \n{}\n\n", clean.to_lowercase()),
        clean.replace('\n', "\n\n  "),
    ];
    saved.iter().for_each(|text| assert_eq!(maze(text), maze(clean), "{text:?}"));
}

#[test]
fn a_mistake_in_a_maze_names_its_line() {
    assert_eq!(mistake("\nS..\n..\n..E"), "line 3: this row has 2 cells, but the first has 3");
    assert_eq!(mistake("S..\r\n....\r\n..E"), "line 2: this row has 4 cells, but the first has 3");
    assert_eq!(mistake("S..\n  .x.\n..E"), "line 2, column 4: 'x' is none of . # S E and 1 to 9");
    assert_eq!(mistake("S1.\n...\n1.E"), "line 3: a second 1; the first is on line 1");
    assert_eq!("S.2\n..E".parse::<Maze>(), Err(MazeError::Missing('1')));
    assert_eq!("S..".parse::<Maze>(), Err(MazeError::Missing('E')));
    assert_eq!(" \n".parse::<Maze>(), Err(MazeError::Empty));
    assert_eq!(mistake(&".".repeat(257)), "line 1: a grid is at most 256 by 256 cells");
    assert_eq!(mistake(&".\n".repeat(300)), "line 257: a grid is at most 256 by 256 cells");
}
