FIGURES = [
    ["Region", "Staff", "Share"],
    ["North", "1,204", "9.6%"],
    ["South", "880", "7.1%"],
    ["West", "95", "0.8%"],
]


def test_lines_of_a_ruled_cell_are_one_cell(report):
    report.across(70, 400, 100, 116, 156, 184)
    report.down(100, 184, 70, 170, 400)
    report.rows([75, 175], 111, [["Term", "Meaning"]])
    report.rows(
        [75, 175],
        127,
        [["Lease", "A contract for land."], ["Agreement", "It has a Term"], ["", "And a rent."]],
        11,
    )
    report.rows([75, 175], 167, [["Deposit", "Money held"], ["", "Until the end."]], 11)
    assert report.grids() == [
        [
            ["Term", "Meaning"],
            ["Lease Agreement", "A contract for land. It has a Term And a rent."],
            ["Deposit", "Money held Until the end."],
        ]
    ]


def test_spanning_cell_stands_at_its_first_place(report):
    report.across(70, 370, 100, 132, 148, 164)
    report.across(170, 370, 116)
    report.down(100, 164, 70, 170, 370)
    report.down(116, 164, 270)
    report.text(75, 124, "Region")
    report.centred(290, 111, "Staff")
    report.rows([75, -265, -365], 127, [["", "2030", "2031"], ["North", "12", "14"], ["South", "8", "9"]], 16)
    [table] = report.tables()
    assert table.header_rows == 2
    assert report.grids() == [
        [["Region", "Staff", ""], ["", "2030", "2031"], ["North", "12", "14"], ["South", "8", "9"]]
    ]


def test_rows_with_no_rules_between_them_stay_apart(report):
    report.across(70, 370, 100, 114, 156)
    report.down(100, 156, 170, 270)
    report.rows([75, -265, -365], 110, FIGURES)
    assert report.grids() == [FIGURES]


def test_columns_with_no_rule_between_them_stay_apart(report):
    report.across(70, 370, 100, 114, 156)
    report.down(100, 156, 70, 170, 370)
    report.rows([75, -265, -365], 110, FIGURES)
    assert report.grids() == [FIGURES]


def test_grid_drawn_as_one_path_gives_its_cells(report):
    shape = report.page.new_shape()
    for y in (100, 116, 144, 158):
        shape.draw_line((70, y), (400, y))
    for x in (70, 170, 400):
        shape.draw_line((x, 100), (x, 158))
    shape.finish(closePath=False)
    shape.commit()
    report.rows(
        [75, 175],
        111,
        [["Term", "Meaning"], ["Lease", "A contract"], ["Agreement", "For land"], ["Rent", "Money"]],
        14,
    )
    assert report.grids() == [
        [["Term", "Meaning"], ["Lease Agreement", "A contract For land"], ["Rent", "Money"]]
    ]


def test_shading_painted_line_by_line_does_not_part_a_cell(report):
    for x0, x1 in ((70.5, 169.5), (170.5, 399.5)):
        report.shade(x0, 100.5, x1, 114)
        report.shade(x0, 114, x1, 127.5)
    report.across(70, 400, 100, 128, 144)
    report.down(100, 144, 70, 170, 400)
    report.rows([75, 175], 110, [["Kind Of", "Yearly"], ["Lease", "Rent"], ["Farm", "900"]], 14)
    assert report.grids() == [[["Kind Of Lease", "Yearly Rent"], ["Farm", "900"]]]


def test_title_and_note_inside_the_frame_are_left_out(report):
    report.across(70, 370, 84, 100, 113, 126, 139, 152, 168)
    report.down(84, 168, 70, 370)
    report.down(100, 152, 170, 270)
    report.text(75, 95, "Staff of the three regions, and their shares")
    report.rows([75, -265, -365], 110, FIGURES)
    report.text(75, 163, "Shares are rounded.")
    assert report.grids() == [FIGURES]
    assert report.tables()[0].title == "Staff of the three regions, and their shares"


def test_frames_side_by_side_are_two_tables(report):
    for x in (50, 320):
        report.across(x, x + 240, 100, 113, 126, 139, 152)
        report.down(100, 152, x, x + 80, x + 160, x + 240)
        report.rows([x + 5, x + 85, x + 165], 110, FIGURES)
    assert report.grids() == [FIGURES, FIGURES]


def test_boxed_header_over_an_unruled_body_is_one_table(report):
    report.across(70, 370, 72, 86, 100)
    report.down(72, 100, 70, 170, 270, 370)
    report.rows([75, -265, -365], 83, [["Sales", "All", "Their"], FIGURES[0]], 14)
    report.rows([75, -265, -365], 111, FIGURES[1:])
    [grid] = report.grids()
    assert grid[-3:] == FIGURES[1:]
    assert "Region" in " ".join(row[0] for row in grid[:-3])
