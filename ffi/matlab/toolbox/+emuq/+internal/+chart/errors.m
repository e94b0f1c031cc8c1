function errors(panels, colours, observed, predicted, edges, scores)
    % ERRORS  Draws predictions against runs in the first panel, and their scores in the second.
    span = [min(observed), max(observed)];
    line(span, span, 'Parent', panels(1), 'Color', colours.guide, 'LineStyle', '--');
    emuq.internal.chart.bars(panels(1), observed, predicted, edges, colours.line);
    emuq.internal.chart.label(panels(1), 'simulator', 'prediction');
    emuq.internal.chart.scores(panels(2), predicted, scores, colours);
    emuq.internal.chart.label(panels(2), 'prediction', 'standardised error');
end
