#[cfg(test)]
#[tokio::test]
async fn a_room_is_solved_across_a_save() -> Result<(), Error> {
    let mut game = game().headless(Room::new(1)).await?;
    for action in ["right", "right", "right"] {
        game.tap(action).await?;
    }
    game.tap(Key::Escape).await?;
    game.click("Save and leave").await?;
    // The title comes in a later frame, once the save is written.
    game.step(5).await?;
    game.click("Continue").await?;
    game.step(5).await?;
    for action in ["left", "left", "down", "right", "right"] {
        game.tap(action).await?;
    }
    game.step(30).await?;
    assert_eq!(game.stack(), ["room", "solved"]);
    Ok(())
}
