//! Compiles the Rust code in the README and in `docs/` as a part of a test.
//!
//! A doctest would need lines that only rustdoc hides, and these pages are read as plain Markdown.

use proc_macro::{TokenStream, TokenTree};

/// `examples!("docs/page.md", { given })` makes a function of each Rust block of the page.
///
/// The statements in `given` come before each block, and stand for the reader's own code. A block may
/// use `?`. One that asserts something is also run, as a test.
#[proc_macro]
pub fn examples(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let page = tokens.next().expect("a page is named").to_string();
    let given = match tokens.last() {
        Some(TokenTree::Group(given)) => given.stream().to_string(),
        _ => String::new(),
    };
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let path = format!("{root}/{}", page.trim_matches('"'));
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{page}: {error}"));
    let name = page
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphabetic(), "_");

    let mut functions = String::new();
    let mut lines = (1..).zip(text.lines());
    while let Some((number, _)) = lines.find(|(_, line)| line.starts_with("```rust")) {
        let code = lines.by_ref().map(|(_, line)| line);
        let code: Vec<_> = code.take_while(|line| *line != "```").collect();
        let code = code.join("\n");
        let test = if code.contains("assert") {
            "#[test]"
        } else {
            ""
        };
        functions += &format!(
            "{test} #[allow(unused, clippy::all)]
            fn {}_line_{number}() -> Result<(), Box<dyn std::error::Error>> {{
                fn given<T>() -> T {{ unreachable!(\"a block that is run must stand by itself\") }}
                {given}
                {{ {code} \n }};
                Ok(())
            }}",
            name.trim_matches('_'),
        );
    }
    assert!(!functions.is_empty(), "{page} has no Rust code");
    // Including the page has cargo compile the test again when the page changes.
    let expanded = format!("const _: &str = include_str!({path:?}); {functions}");
    expanded
        .parse()
        .unwrap_or_else(|error| panic!("{page}: {error}"))
}
