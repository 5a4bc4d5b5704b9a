"""The explorer says what rests on a sample, even on a small screen."""

from dataclasses import replace


async def test_the_tree_the_classifier_and_the_tables_name_the_sample(using, recipe):
    sampled = replace(recipe, settings=replace(recipe.settings, budget=150))
    async with using(sampled, size=(80, 24)) as user:
        assert "rest on a sample of 150 of the 240 texts" in user.notices
        user.app.clear_notifications()
        await user.settle()
        assert "please · sample of 150 texts" in user.screen_text
        await user.press("c")
        await user.type("Please fix it")
        assert "combined · sample of 150 texts · " in user.screen_text
        await user.press("alt+4")
        assert "Accuracy on a sample of 150 of the 240 texts" in user.screen_text
