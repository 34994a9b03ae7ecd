"""One colour for each group, in Browser and on pages. All are light enough for black text."""

COLOURS: dict[str, str] = {
    "Disorder": "#f7a09a",
    "Chemical": "#8ec7f5",
    "Gene": "#9bdb94",
    "Anatomy": "#ffc07a",
    "Organism": "#d9bd9c",
    "Physiology": "#c9b0f0",
    "Procedure": "#84ddd3",
    "Device": "#a9bccb",
    "Phenomenon": "#f7e379",
    "Activity": "#d3e27f",
    "Object": "#f3dfbd",
    "Organization": "#b0b7f2",
    "Occupation": "#d8b4c8",
    "Place": "#b7cdb0",
    "Idea": "#e6dcf5",
    "Phenotype": "#fbc1e2",
    "DrugClass": "#c8e9fa",
    "Other": "#d4d4d4",
}
