//! The drawings of the game.

use gemlock_core::Choice;
use gemlock_frontier::ruleset::LevelRules;
use gemlock_frontier::{Generator, House, Piece};
use gemlock_viewer::art::Drawing;
use gemlock_viewer::art::Part::{Arc, Block, Line, Oval, Rock, Star, Triangle};

pub(crate) fn piece(piece: impl Into<Piece>) -> Drawing {
    [&[], APPLE, MEAT, WOOD, COAL, IRON, SWORD, SHIELD, PICKAXE, BOMB, RAINBOW, HALBERD]
        [piece.into().index()]
}

pub(crate) fn generator(generator: Generator) -> Drawing {
    [CHEF_HAT, SAW, FURNACE, BASKET, SPIT, KILN, ANVIL][generator.index()]
}

pub(crate) fn house(house: House) -> Drawing {
    [BOMB_HOUSE, ALCHEMY, SMITHY][house.index()]
}

/// The drawing of a level's foe, or of a mine if it has none.
pub(crate) fn level(level: &LevelRules) -> Drawing {
    level.foe.map_or(MINE, |foe| [GOBLIN, SLIME, BEAST, BOSS][foe.index()])
}

const APPLE: Drawing = &[
    Line([0, -40, 8, -78, 10], 0x6b4226),
    Oval([-26, 14, 50, 62], 0xe5352f),
    Oval([26, 14, 50, 62], 0xe5352f),
    Oval([38, -64, 26, 13], 0x58b947),
    Oval([-38, -8, 11, 18], 0xffb3a6),
];
const MEAT: Drawing = &[
    Line([10, 10, 58, 58, 20], 0xfbf1dc),
    Oval([72, 52, 15, 15], 0xfbf1dc),
    Oval([52, 72, 15, 15], 0xfbf1dc),
    Line([-26, -26, 4, 4, 84], 0xf08a2c),
    Oval([-26, -26, 56, 56], 0xf08a2c),
    Oval([-42, -44, 17, 11], 0xffd9a0),
];
const WOOD: Drawing = &[
    Line([-44, 26, 46, -24, 70], 0x8a5426),
    Line([-10, -6, 50, -40, 6], 0x5e3515),
    Line([6, 16, 56, -12, 6], 0x5e3515),
    Oval([-46, 27, 36, 38], 0xf0cd8e),
    Arc([-46, 27, 20, 6, 0, 360], 0xb07c3e),
    Line([20, -44, 22, -66, 12], 0x8a5426),
    Oval([40, -72, 20, 11], 0x58b947),
];
const COAL: Drawing = &[
    Rock([-30, 20, 56], 0x3a3548),
    Rock([34, 30, 46], 0x332f40),
    Rock([12, -26, 54], 0x4a4460),
    Star([30, -40, 18, 4], 0xc9b8ff),
];
const IRON: Drawing = &[
    Block([0, 22, 156, 52, -10], 0x8fa9bd),
    Block([-4, -16, 122, 44, -10], 0xdcebf5),
    Line([-40, -14, 16, -24, 8], 0xffffff),
];
const SWORD: Drawing = &[
    Oval([0, 0, 86, 86], 0xf5c638),
    Line([-22, 22, 44, -44, 24], 0xf4f7fb),
    Triangle([52, -52, 16, 26, 45], 0xf4f7fb),
    Line([-18, 18, 46, -46, 5], 0x93a3b5),
    Line([-56, 56, -30, 30, 16], 0x6b3a1e),
    Line([-48, 6, -6, 48, 15], 0xa3341f),
];
const SHIELD: Drawing = &[
    Triangle([0, 26, 78, 64, 180], 0x2f74e0),
    Block([0, -34, 136, 76, 0], 0x2f74e0),
    Line([0, -56, 0, 52, 18], 0xe8f1ff),
    Line([-46, -24, 46, -24, 18], 0xe8f1ff),
];
const PICKAXE: Drawing = &[
    Oval([0, 0, 86, 86], 0x2fb88a),
    Line([-46, 54, 30, -34, 16], 0x7a4420),
    Arc([-20, 24, 78, 20, -12, 108], 0xf4f7fb),
];
const BOMB: Drawing = &[
    Arc([56, -44, 30, 8, 270, 90], 0xd8b27a),
    Block([24, -42, 36, 30, 28], 0x7b8494),
    Oval([-6, 18, 66, 66], 0x23262f),
    Arc([-6, 18, 46, 10, 285, 55], 0xaab4c8),
    Star([62, -72, 28, 6], 0xffb21e),
    Oval([-6, 24, 20, 20], 0xe5352f),
];
const RAINBOW: Drawing = &[
    Oval([0, 0, 84, 84], 0xfdfbff),
    Arc([0, 0, 66, 28, 0, 60], 0xff4757),
    Arc([0, 0, 66, 28, 60, 60], 0xffa62b),
    Arc([0, 0, 66, 28, 120, 60], 0xffe83b),
    Arc([0, 0, 66, 28, 180, 60], 0x41d66b),
    Arc([0, 0, 66, 28, 240, 60], 0x38a8ff),
    Arc([0, 0, 66, 28, 300, 45], 0xb45cff),
    Star([0, 2, 42, 5], 0xffc928),
];
const HALBERD: Drawing = &[
    Star([0, 0, 96, 4], 0xb45cff),
    Line([0, 78, 0, -56, 12], 0x7a4420),
    Triangle([0, -66, 15, 30, 0], 0xf4f7fb),
    Arc([8, -26, 34, 22, 45, 90], 0xf4f7fb),
    Line([-30, -26, 30, -26, 14], 0xc5d0dc),
];
const CHEF_HAT: Drawing = &[
    Oval([-42, -20, 36, 36], 0xffffff),
    Oval([42, -20, 36, 36], 0xffffff),
    Oval([0, -40, 42, 40], 0xffffff),
    Block([0, 34, 96, 70, 0], 0xf4f0e8),
    Line([-42, 46, 42, 46, 10], 0xe5352f),
];
const SAW: Drawing = &[
    Triangle([-58, 34, 16, 22, 180], 0xc5d0dc),
    Triangle([-30, 34, 16, 22, 180], 0xc5d0dc),
    Triangle([-2, 34, 16, 22, 180], 0xc5d0dc),
    Block([-22, 2, 120, 52, 0], 0xdcebf5),
    Block([56, -4, 56, 78, 0], 0xc2601f),
    Oval([58, -4, 11, 22], 0x4a2410),
];
const FURNACE: Drawing = &[
    Block([30, -56, 34, 50, 0], 0x6f6a70),
    Block([0, 22, 140, 116, 0], 0x8d8790),
    Oval([0, 34, 44, 38], 0x241a18),
    Triangle([0, 44, 32, 44, 0], 0xff8a1e),
    Triangle([0, 54, 16, 24, 0], 0xffe83b),
];
const BASKET: Drawing = &[
    Arc([0, 0, 58, 10, -90, 180], 0xb07c3e),
    Oval([-24, -4, 26, 26], 0xe5352f),
    Oval([24, -4, 26, 26], 0xe5352f),
    Block([0, 40, 136, 66, 0], 0xd9a55a),
    Line([-60, 30, 60, 30, 6], 0x8a5426),
    Line([-60, 52, 60, 52, 6], 0x8a5426),
];
const SPIT: Drawing = &[
    Line([-68, -34, -68, 72, 10], 0x6b4226),
    Line([68, -34, 68, 72, 10], 0x6b4226),
    Line([-84, -28, 84, -28, 8], 0xc5d0dc),
    Oval([0, -28, 46, 30], 0xf08a2c),
    Triangle([0, 56, 36, 40, 0], 0xff5a1e),
];
const KILN: Drawing = &[
    Oval([16, -68, 24, 16], 0xb9b4bd),
    Oval([0, 18, 76, 62], 0xb5573a),
    Block([0, 56, 152, 40, 0], 0xb5573a),
    Oval([0, 48, 30, 28], 0x241a18),
    Rock([0, 54, 18], 0xff8a1e),
];
const ANVIL: Drawing = &[
    Block([0, 56, 110, 26, 0], 0x596273),
    Block([0, 16, 48, 64, 0], 0x6d778a),
    Triangle([-56, -30, 22, 40, 270], 0x8c97ab),
    Block([16, -30, 120, 44, 0], 0x8c97ab),
];
const GOBLIN: Drawing = &[
    Triangle([-64, -22, 24, 44, 290], 0x6cb33f),
    Triangle([64, -22, 24, 44, 70], 0x6cb33f),
    Oval([0, 0, 62, 66], 0x7cc44a),
    Oval([-25, -14, 15, 12], 0xffe83b),
    Oval([25, -14, 15, 12], 0xffe83b),
    Oval([-23, -14, 5, 9], 0x1a120e),
    Oval([23, -14, 5, 9], 0x1a120e),
    Line([-42, -34, -10, -22, 7], 0x2f5418),
    Line([42, -34, 10, -22, 7], 0x2f5418),
    Oval([0, 10, 9, 15], 0x5c9c32),
    Line([-28, 38, 28, 38, 12], 0x3a1410),
    Triangle([-18, 34, 7, 12, 0], 0xffffff),
    Triangle([18, 34, 7, 12, 0], 0xffffff),
];
const SLIME: Drawing = &[
    Oval([0, 56, 90, 24], 0x2fb8c8),
    Oval([0, 10, 72, 64], 0x3fd2dc),
    Oval([20, -52, 16, 20], 0x3fd2dc),
    Oval([-38, -20, 13, 18], 0xd8ffff),
    Oval([-22, 10, 10, 15], 0x10303a),
    Oval([26, 10, 10, 15], 0x10303a),
    Arc([2, 26, 18, 6, 120, 120], 0x10303a),
];
const BEAST: Drawing = &[
    Triangle([-46, -56, 24, 36, 340], 0x6f5a4c),
    Triangle([46, -56, 24, 36, 20], 0x6f5a4c),
    Star([0, 4, 88, 9], 0x6f5a4c),
    Oval([0, 0, 60, 58], 0x8a715f),
    Oval([0, 34, 32, 28], 0xd9c3a8),
    Oval([0, 22, 13, 9], 0x1a120e),
    Line([-38, -20, -16, -10, 11], 0xff5a1e),
    Line([38, -20, 16, -10, 11], 0xff5a1e),
    Triangle([-15, 58, 7, 14, 180], 0xffffff),
    Triangle([15, 58, 7, 14, 180], 0xffffff),
];
const BOSS: Drawing = &[
    Arc([-40, -44, 44, 16, 200, 120], 0xf0e4c8),
    Arc([40, -44, 44, 16, 40, 120], 0xf0e4c8),
    Oval([0, 16, 66, 68], 0xa23a5c),
    Triangle([-28, -60, 16, 26, 0], 0xffc928),
    Triangle([0, -66, 18, 32, 0], 0xffc928),
    Triangle([28, -60, 16, 26, 0], 0xffc928),
    Block([0, -42, 84, 18, 0], 0xffc928),
    Line([-42, -6, -14, 6, 13], 0xffe83b),
    Line([42, -6, 14, 6, 13], 0xffe83b),
    Line([-30, 52, 30, 52, 15], 0x3a0e18),
    Triangle([-24, 44, 9, 18, 0], 0xffffff),
    Triangle([24, 44, 9, 18, 0], 0xffffff),
];
pub(crate) const MINE: Drawing = &[
    Triangle([0, 20, 108, 104, 0], 0x857c78),
    Triangle([0, -56, 26, 26, 0], 0xf4f7fb),
    Block([0, 40, 62, 62, 0], 0x1d1614),
    Line([-34, 70, -34, 8, 11], 0xb07c3e),
    Line([34, 70, 34, 8, 11], 0xb07c3e),
    Line([-44, 6, 44, 6, 13], 0xc9944e),
];
pub(crate) const CASTLE: Drawing = &[
    Line([0, -50, 0, -96, 5], 0x6b4226),
    Triangle([16, -84, 13, 20, 90], 0xe5352f),
    Block([0, -16, 52, 90, 0], 0xd8d2c6),
    Block([0, 40, 130, 70, 0], 0xc4bdb0),
    Block([-62, 22, 38, 106, 0], 0xd8d2c6),
    Block([62, 22, 38, 106, 0], 0xd8d2c6),
    Triangle([-62, -44, 30, 30, 0], 0x2f74e0),
    Triangle([62, -44, 30, 30, 0], 0x2f74e0),
    Line([0, 44, 0, 60, 34], 0x4a2a16),
    Line([0, -32, 0, -22, 12], 0x4a2a16),
];
pub(crate) const MERCHANT: Drawing = &[
    Oval([0, 66, 66, 34], 0x7a3fb0),
    Oval([0, 4, 44, 46], 0xf0bf94),
    Oval([0, 36, 32, 24], 0xe8e2d8),
    Oval([-16, 2, 5, 6], 0x1a120e),
    Oval([16, 2, 5, 6], 0x1a120e),
    Oval([0, 16, 9, 8], 0xd9946a),
    Oval([0, -28, 70, 14], 0xa23a2c),
    Oval([0, -48, 42, 30], 0xc2482f),
    Line([26, -52, 58, -84, 11], 0xffc928),
];
pub(crate) const COIN: Drawing = &[
    Oval([0, 0, 78, 78], 0xffc928),
    Arc([0, 0, 56, 8, 0, 360], 0xc98a10),
    Star([0, 2, 36, 5], 0xfff0a8),
];
pub(crate) const HEART: Drawing = &[
    Triangle([0, 26, 80, 58, 180], 0xf0384c),
    Oval([-36, -26, 43, 43], 0xf0384c),
    Oval([36, -26, 43, 43], 0xf0384c),
];
pub(crate) const BIN: Drawing = &[
    Block([0, 22, 104, 122, 0], 0x7b8494),
    Line([-18, -70, 18, -70, 14], 0x9aa4b5),
    Block([0, -48, 132, 22, 0], 0x9aa4b5),
    Line([-26, -14, -26, 62, 8], 0x4a5160),
    Line([0, -14, 0, 62, 8], 0x4a5160),
    Line([26, -14, 26, 62, 8], 0x4a5160),
];
pub(crate) const FLAG: Drawing =
    &[Line([-30, 80, -30, -80, 12], 0x6b4226), Block([20, -44, 92, 62, 0], 0x2f74e0)];
pub(crate) const TREE: Drawing = &[
    Line([0, 30, 0, 84, 20], 0x6b4226),
    Triangle([0, 22, 72, 66, 0], 0x2f7a3c),
    Triangle([0, -28, 54, 60, 0], 0x3f9448),
];
pub(crate) const PLOT: Drawing = &[
    Oval([0, 66, 92, 18], 0x8a6a44),
    Line([0, 60, 0, 0, 9], 0x8a5426),
    Block([0, -4, 84, 46, -5], 0xd9a55a),
];
const BOMB_HOUSE: Drawing = &[
    Block([46, -52, 22, 50, 0], 0x8d8790),
    Block([0, 36, 136, 88, 0], 0xb9b0a4),
    Triangle([0, -30, 102, 56, 0], 0xa23a2c),
    Block([-34, 52, 32, 56, 0], 0x5e3515),
    Block([30, 34, 36, 32, 0], 0xffe08a),
];
const ALCHEMY: Drawing = &[
    Block([46, -52, 22, 50, 0], 0x8d8790),
    Block([0, 36, 136, 88, 0], 0xe8dcc0),
    Triangle([0, -30, 102, 56, 0], 0x7a3fb0),
    Block([-34, 52, 32, 56, 0], 0x5e3515),
    Block([30, 34, 36, 32, 0], 0xffe08a),
];
const SMITHY: Drawing = &[
    Block([46, -52, 22, 50, 0], 0x8d8790),
    Block([0, 36, 136, 88, 0], 0xa8876a),
    Triangle([0, -30, 102, 56, 0], 0x46566e),
    Block([-34, 52, 32, 56, 0], 0x5e3515),
    Block([30, 34, 36, 32, 0], 0xffe08a),
];
