//! SVG path data as people paste it.

use std::f64::consts::PI;

use tweenswarm::{Error, Path, Vec2};

use crate::assert_near;

fn read(text: &str) -> Path<Vec2> {
    Path::svg(text).build().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn every_separator_that_svg_allows_can_stand_between_an_arcs_numbers() {
    let separators = [" ", ",", " ,", ", ", " , ", "\r\n\t,\u{c}"];
    let numbers = ["5", "5", "0", "0", "1", "10", "0", "5", "5", "0", "1", "0", "20", "0"];
    let clean = read("M0 0 A5 5 0 0 1 10 0 A5 5 0 1 0 20 0");
    assert_near(clean.length(), 10.0 * PI, 1e-5);
    assert!(clean.position(clean.length() / 4.0).abs_diff_eq(Vec2::new(5.0, -5.0), 1e-3));
    for separator in separators {
        assert_eq!(read(&format!("M0{separator}0 A{}", numbers.join(separator))), clean);
        for gap in 1..numbers.len() {
            let (before, after) = (numbers[..gap].join(" "), numbers[gap..].join(" "));
            assert_eq!(read(&format!("M0 0 A{before}{separator}{after}")), clean);
        }
    }
    assert_eq!(read("M0 0A5 5 0 0110 0 5 5 0 1020 0"), clean);
}

#[test]
fn data_in_quotes_an_attribute_or_css_is_the_same_path() {
    let triangle =
        Path::polyline(&[[0.0, 0.0], [-30.0, 0.0], [-30.0, 40.0]]).closed().build().unwrap();
    for text in [
        r#""M0 0 h-30 v40 z""#,
        "'M0 0 h-30 v40 z',",
        "`M0 0\n  h-30\n  v40 z`;",
        "“M0 0 h–30 v40 z”",
        "‘M0\u{200b} 0 h−30 v40 z’",
        r#"d="M0 0 h-30 v40 z""#,
        "\u{feff} d = 'M0 0 h-30 v40 z'\r\n",
        r#"android:pathData="M0,0 h-30 v40 z""#,
        r#"d="M0,0&#xD;&#xA;&#x9;h-30&#10;v40&#xa;z""#,
        r#"d: "M0 0\n\th-30 v40 z","#,
        "path('M0 0 h-30 v40 z')",
        r#"PATH( "M0 0 h-30 v40 z" )"#,
        "path(evenodd, 'M0 0 h-30 v40 z')",
        "--p1: path('M0 0 h-30 v40 z') !important;",
        r#""path('M0 0 h-30 v40 z')""#,
        r#"offsetPath: 'path("M0 0 h-30 v40 z")',"#,
        r#""d": "M0 0 h-30 v40 z","#,
        "clip-path:path( nonzero ,'M0 0 h-30 v40 z');",
        "offset-path: path('M0 0 \\\r\n h-3\\\n0 v40 z') ;\n",
    ] {
        assert_eq!(read(text), triangle, "{text}");
    }
}

#[test]
fn an_error_points_into_the_text_as_it_was_given() {
    // The error is at the `^`, which is taken out.
    for (marked, cause) in [
        ("d=\"M0 0 L10 ^x\"", "a number"),
        ("\u{feff}“M0\u{a0}\u{a0}0 &#10; L−1 ^é”", "a number"),
        ("path(evenodd, 'M0 0 A5 5 0 0  ,  ^2 9 9')", "an arc's flag"),
        ("M0 0 A5 5 0 0 , ^, 1 9 9", "an arc's flag"),
        ("M0 0 L1 , ^, 1", "a number"),
        ("M0 0 L  ^, 1 1", "a number"),
        ("path('M0 0 L10^')", "more numbers"),
        ("path('M0 0 L10 ^')", "more numbers"),
        ("points=\"^0,0 5,5\"", "M comes first"),
        ("M0 0 L1 1^\"", "a command"),
        ("d=\"M0 0 L1 1^", "a closing quote"),
        ("d=\"M0 0 L1 1'^", "a closing quote"),
        ("path('M0 0 L1 1'^", "`)`"),
        ("path(^M0 0 L1 1)", "in quotes"),
        ("\"path('M0 0 L1 1'^\",", "`)`"),
        ("path(^oddeven, 'M0 0 L1 1')", "in quotes"),
        ("d=\"M0 0 L1 1\" ^transform=\"scale(2)\"", "nothing more"),
        (" ^<path d='M0 0 L1 1'/>", "only the `d` attribute"),
    ] {
        let (before, after) = marked.split_once('^').unwrap();
        match Path::svg(&format!("{before}{after}")).build() {
            Err(Error::Svg { position, found, expected, .. }) => {
                assert_eq!(position, before.chars().count() + 1, "{marked}");
                assert_eq!(found, after.chars().take(12).collect::<String>(), "{marked}");
                assert!(expected.contains(cause), "{marked}: {expected}");
            }
            other => panic!("{marked}: {other:?}"),
        }
    }
}

#[test]
fn text_that_is_cut_short_is_refused() {
    let text = "offset-path: path(evenodd, “M0 0 h−30 v40”)";
    for (end, _) in text.char_indices() {
        assert!(Path::svg(&text[..end]).build().is_err(), "{}", &text[..end]);
    }
}
