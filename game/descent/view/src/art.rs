//! The drawings of the game, and the colours of rarities and elements.

use gemlock_core::Choice;
use gemlock_descent::{Breed, Element, Kind, Rarity};
use gemlock_renderer::Color;
use gemlock_viewer::art::Drawing;
use gemlock_viewer::art::Part::{Arc, Block, Line, Oval, Rock, Star, Triangle};

pub(crate) fn item(kind: Kind) -> Drawing {
    const ALL: [Drawing; Kind::COUNT] = [
        KNIFE,
        CLEAVER,
        SABER,
        PISTOL,
        SMG,
        CARBINE,
        BOW,
        JACKET,
        VEST,
        PLATE,
        WEAK_LANTERN,
        LANTERN,
        CHARM,
        SPURS,
        BANDAGE,
        STIMPACK,
        AMMO,
        BATTERY,
    ];
    ALL[kind.index()]
}

/// A creature's drawing, and its radius in tiles.
pub(crate) fn creature(breed: Breed) -> (Drawing, f32) {
    [(CRAWLER, 0.6), (HOUND, 0.52), (SPITTER, 0.56), (EMBER, 0.58), (BRUTE, 0.85), (WISP, 0.5)]
        [breed.index()]
}

pub(crate) fn rarity(rarity: Rarity) -> Color {
    Color::hex([0x8a93a0, 0x5fc46a, 0x5a9cff, 0xffa030][rarity.index()])
}

pub(crate) fn element(element: Element) -> Color {
    Color::hex([0xff7a2a, 0x8fdcff, 0xc8a8ff][element.index()])
}

const KNIFE: Drawing = &[
    Line([-44, 44, -12, 12, 20], 0x3d4452),
    Line([-4, 4, 34, -34, 22], 0xc5d0dc),
    Triangle([42, -42, 14, 24, 45], 0xc5d0dc),
    Line([-24, 0, 0, 24, 9], 0x7b8494),
];
const CLEAVER: Drawing = &[
    Line([-62, 62, -10, 10, 18], 0x6b4226),
    Block([28, -14, 104, 62, -45], 0xb4bfcc),
    Oval([38, -46, 7, 7], 0x1a120e),
];
const SABER: Drawing = &[
    Arc([-90, -90, 150, 14, 96, 66], 0xe6edf5),
    Line([-66, 70, -42, 54, 14], 0x6b4226),
    Arc([-48, 56, 20, 7, 300, 200], 0xd9a93a),
];
const PISTOL: Drawing = &[
    Block([-30, 22, 34, 72, 14], 0x4a3a30),
    Block([4, -22, 116, 32, 0], 0x7b8494),
    Arc([-4, 4, 14, 6, 90, 150], 0x7b8494),
];
const SMG: Drawing = &[
    Block([12, 30, 20, 70, 0], 0x3d4452),
    Block([-34, 16, 24, 48, 10], 0x3d4452),
    Line([50, -18, 80, -18, 13], 0x596273),
    Block([-8, -16, 122, 36, 0], 0x6d778a),
];
const CARBINE: Drawing = &[
    Line([20, -20, 76, -62, 11], 0x596273),
    Block([-56, 44, 56, 30, -38], 0x7a4a28),
    Block([8, 22, 18, 44, -24], 0x3d4452),
    Line([-30, 20, 34, -30, 27], 0x6d778a),
    Line([-14, -18, 8, -34, 10], 0x3d4452),
];
const BOW: Drawing = &[
    Line([-12, -74, -12, 74, 3], 0xe8e2d8),
    Arc([-44, 0, 80, 11, 24, 132], 0x9a6a34),
    Line([-50, 0, 62, 0, 6], 0xc9b48a),
    Triangle([68, 0, 10, 16, 90], 0xc5d0dc),
];
const JACKET: Drawing = &[
    Line([-42, -42, -68, 44, 28], 0x5a6a48),
    Line([42, -42, 68, 44, 28], 0x5a6a48),
    Block([0, 6, 88, 126, 0], 0x6b7d55),
    Line([0, -46, 0, 62, 6], 0x2c3524),
    Triangle([0, -48, 20, 18, 180], 0x2c3524),
];
const VEST: Drawing = &[
    Block([-30, -52, 24, 44, 0], 0x46566e),
    Block([30, -52, 24, 44, 0], 0x46566e),
    Block([0, 16, 106, 108, 0], 0x54677f),
    Block([-26, 38, 34, 34, 0], 0x35424f),
    Block([26, 38, 34, 34, 0], 0x35424f),
];
const PLATE: Drawing = &[
    Oval([-60, -42, 26, 22], 0x8c97ab),
    Oval([60, -42, 26, 22], 0x8c97ab),
    Triangle([0, 34, 60, 48, 180], 0xa4afc0),
    Block([0, -18, 106, 80, 0], 0xb4bfcc),
    Line([0, -48, 0, 52, 7], 0x6d778a),
];
const WEAK_LANTERN: Drawing = &[
    Block([0, 62, 76, 16, 0], 0x6b5a44),
    Block([0, 20, 34, 72, 0], 0xe0d4b0),
    Oval([0, -38, 13, 22], 0xffb040),
];
const LANTERN: Drawing = &[
    Arc([0, -50, 26, 8, -90, 180], 0x8c97ab),
    Block([0, 10, 72, 92, 0], 0xffd060),
    Oval([0, 14, 15, 24], 0xfff8d8),
    Block([0, -42, 84, 20, 0], 0x596273),
    Block([0, 62, 84, 20, 0], 0x596273),
];
const CHARM: Drawing = &[
    Arc([0, -36, 40, 6, 0, 360], 0x9a8a68),
    Star([0, 34, 50, 4], 0xb070e8),
    Oval([0, 34, 11, 11], 0xf0e0ff),
];
const SPURS: Drawing = &[
    Arc([-24, 0, 42, 12, 0, 180], 0xb49a58),
    Line([18, 0, 44, 0, 12], 0xb49a58),
    Star([54, 0, 34, 8], 0xdcebf5),
];
const BANDAGE: Drawing = &[
    Block([24, 34, 96, 36, 0], 0xd8d0c0),
    Oval([-18, -2, 52, 52], 0xf0eadc),
    Block([-18, -2, 54, 18, 0], 0xd83a3a),
    Block([-18, -2, 18, 54, 0], 0xd83a3a),
];
const STIMPACK: Drawing = &[
    Line([30, -30, 70, -70, 5], 0xdcebf5),
    Line([-62, 62, -30, 30, 9], 0x8c97ab),
    Line([-28, 28, 26, -26, 36], 0x48e090),
    Line([-74, 48, -48, 74, 11], 0x8c97ab),
];
const AMMO: Drawing = &[
    Line([-40, -42, -40, 10, 24], 0xe0a838),
    Line([0, -42, 0, 10, 24], 0xe0a838),
    Line([40, -42, 40, 10, 24], 0xe0a838),
    Block([0, 32, 136, 68, 0], 0x5a6a48),
];
const BATTERY: Drawing = &[
    Block([0, -66, 30, 20, 0], 0xb4bfcc),
    Block([0, 6, 76, 130, 0], 0x35424f),
    Block([0, -32, 76, 52, 0], 0xe8c030),
    Star([0, 34, 24, 4], 0xe8c030),
];
pub(crate) const OPERATIVE: Drawing = &[
    Line([-16, 40, -20, 84, 24], 0x2f3642),
    Line([16, 40, 20, 84, 24], 0x2f3642),
    Block([-38, 4, 28, 58, 0], 0x4a3a30),
    Block([0, 10, 68, 78, 0], 0x7d8a70),
    Oval([2, -52, 32, 32], 0xd9ae88),
    Arc([2, -52, 26, 20, -100, 200], 0x4d5866),
    Line([2, -48, 24, -48, 10], 0x9fe8ff),
];
pub(crate) const FALLEN: Drawing = &[
    Oval([0, 44, 88, 28], 0x5a1218),
    Line([20, 30, 80, 42, 22], 0x2f3642),
    Block([-10, 28, 76, 48, 8], 0x4d5646),
    Oval([-64, 20, 25, 25], 0x4d5866),
];
pub(crate) const CAPSULE: Drawing = &[
    Line([0, -44, 0, 44, 92], 0x596273),
    Line([0, -40, 0, 32, 60], 0x5fc8d8),
    Oval([0, -32, 16, 16], 0x24505a),
    Line([0, 0, 0, 30, 30], 0x24505a),
];
const CRAWLER: Drawing = &[
    Arc([-50, 50, 46, 9, 280, 110], 0x9a9488),
    Arc([50, 50, 46, 9, 330, 110], 0x9a9488),
    Line([-26, 20, -44, 68, 9], 0x9a9488),
    Line([26, 20, 44, 68, 9], 0x9a9488),
    Oval([0, 2, 54, 38], 0xb8b0a0),
    Oval([0, 18, 26, 12], 0x300a0e),
    Triangle([-10, 14, 6, 10, 180], 0xffffff),
    Triangle([10, 14, 6, 10, 180], 0xffffff),
];
const HOUND: Drawing = &[
    Line([-46, 10, -62, 66, 12], 0x5a3434),
    Line([46, 10, 62, 66, 12], 0x5a3434),
    Star([0, 6, 66, 9], 0x4a2828),
    Triangle([-28, -52, 14, 30, 345], 0x5a3434),
    Triangle([28, -52, 14, 30, 15], 0x5a3434),
    Oval([0, -8, 38, 40], 0x744040),
    Triangle([0, 30, 22, 30, 180], 0x300a0e),
];
const SPITTER: Drawing = &[
    Oval([-40, 30, 34, 34], 0x5f8fb0),
    Oval([44, 34, 28, 28], 0x5f8fb0),
    Oval([0, 4, 56, 62], 0x7ab0cc),
    Oval([0, 26, 22, 24], 0x10242e),
    Line([0, 44, 0, 76, 9], 0xb8f0ff),
];
const EMBER: Drawing = &[
    Triangle([-34, -20, 28, 58, 345], 0xd8401a),
    Triangle([34, -24, 28, 62, 15], 0xd8401a),
    Triangle([0, -30, 36, 74, 0], 0xff8a1e),
    Rock([0, 16, 58], 0x38282a),
];
const BRUTE: Drawing = &[
    Line([-62, -18, -76, 56, 38], 0x6a5f74),
    Line([62, -18, 76, 56, 38], 0x6a5f74),
    Rock([0, 4, 76], 0x7d7288),
    Oval([0, -12, 34, 30], 0x4a4254),
    Triangle([-22, 18, 8, 18, 0], 0xe8e2d8),
    Triangle([22, 18, 8, 18, 0], 0xe8e2d8),
];
const WISP: Drawing = &[
    Line([-18, 30, -34, 80, 6], 0x8a78e0),
    Line([18, 30, 30, 84, 6], 0x8a78e0),
    Star([0, -8, 72, 7], 0x8a78e0),
    Oval([0, -8, 36, 36], 0x241c48),
];
