//! Any text as a BulletML file, which the example then plays for a few frames.

#![no_main]
#![expect(dead_code, reason = "the example also reads files and draws")]

#[path = "../../examples/bulletml/course.rs"]
mod course;
#[path = "../../examples/bulletml/document.rs"]
mod document;
#[path = "../../examples/bulletml/expression.rs"]
mod expression;
#[path = "../../examples/bulletml/fault.rs"]
mod fault;
#[path = "../../examples/bulletml/parse.rs"]
mod parse;
#[path = "../../examples/bulletml/script.rs"]
mod script;
#[path = "../../examples/bulletml/stage.rs"]
mod stage;
#[path = "../../examples/bulletml/xml.rs"]
mod xml;

fn play(text: &str) -> Result<(), fault::Fault> {
    let document = parse::document(text)?;
    let variables = expression::Variables { rank: 0.5, rand: Box::new(|| 0.3) };
    let mut stage = stage::Stage::new(&document, variables)?;
    (0..8).try_for_each(|_| stage.step())?;
    stage.for_each_bullet(|it| assert!(it.position.is_finite() && it.velocity.is_finite()));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(fault) = play(text) {
        assert!(fault.describe("file", text).starts_with("file:"));
    }
});
