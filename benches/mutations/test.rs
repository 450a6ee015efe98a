//! A few rounds of the mutation benchmark, on a few bodies.

mod mutation;
mod shop;
mod trial;

#[test]
fn no_partial_run_misses_a_seeded_slip_and_explain_names_it() {
    let bodies = tempfile::NamedTempFile::new().unwrap();
    let rows: Vec<_> = include_str!("../../examples/shop/bodies.csv").lines().take(6).collect();
    std::fs::write(&bodies, rows.join("\n")).unwrap();
    let shop = shop::Shop::open(Some(bodies.path())).unwrap();
    let catalog = imvar::catalog();
    let (profile, sample) = (shop.suite.profile(&catalog).unwrap(), shop.suite.classes(&shop.cases).sample());

    let (mut random, mut caught) = (fastrand::Rng::with_seed(1), Vec::new());
    for mutation in mutation::seeded(&shop.scripts, 12, 1) {
        let Some(result) = trial::try_out(&shop, &profile, &sample, &mutation, &mut random).unwrap() else { continue };
        assert_eq!(result.missed, [""; 0], "{mutation}");
        assert!(result.by_classes && result.is_named, "{mutation}: {:?}", result.explained);
        caught.push(result);
    }
    assert!(caught.iter().filter(|result| result.by_chance).count() >= 6);
    assert!(caught.iter().map(|result| result.affected).sum::<usize>() < caught.len() * shop.cases.len() / 2);
}
