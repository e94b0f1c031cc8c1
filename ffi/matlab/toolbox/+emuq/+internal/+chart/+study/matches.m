function panels = matches(study, asked)
    % MATCHES  Draws what is left, the runs and the matches, in pairs of inputs.
    colours = emuq.internal.chart.palette();
    left = emuq.draws(emuq_object(study));
    inks = [colours.fill; 0.35 0.35 0.35; colours.hit];
    widths = [3 1.5 3];
    if asked.zoom && ~isempty(left)
        widths(2) = -widths(2);
    end
    panels = emuq.internal.chart.scatters(study.prior, asked.inputs, ...
                                          {left, study.runs.x, study.matches.x}, inks, widths);
    emuq.internal.chart.key({'not ruled out', 'runs', 'matches'}, inks, 1);
end
