function panels = abc(fit, given)
    % ABC  Draws the posterior of ABC, or how its generations or waves went.
    chosen = emuq.internal.named_options({'which', 'parameters'}, given);
    offered = {'marginals', 'pairs', 'trace', 'progress'};
    offered = offered([true, true, isfield(fit, 'chains'), any(strcmp(fit.method, {'smc', 'gp'}))]);
    picture = emuq.internal.one_of('which', chosen.which, offered);
    if ~strcmp(picture, 'progress')
        panels = emuq.internal.chart.drawn(fit, picture, chosen.parameters);
    elseif strcmp(fit.method, 'smc')
        found = fit.history;
        panels = curves(found.simulations, 'simulations', [found.tolerance, found.acceptance], ...
                        {'tolerance', 'acceptance'});
    elseif isfield(fit.waves, 'volume')
        found = fit.waves;
        panels = curves((1:numel(found.volume))', 'wave', [found.volume, found.error], ...
                        {'volume left', 'error'});
        set(panels, 'XTick', 1:numel(found.volume));
    else
        error('emuq:state', 'object holds no wave to plot');
    end
end

function panels = curves(across, name, values, names)
    [panels, colours] = emuq.internal.chart.panels(2, 1);
    for k = 1:2
        shown = isfinite(values(:, k));
        line(across(shown), values(shown, k), 'Parent', panels(k), 'Color', colours.line);
        emuq.internal.chart.dots(panels(k), across(shown), values(shown, k), colours.line);
        least = min([values(shown, k); Inf]);
        if least > 0 && any(values(shown, k) > 20 * least)
            set(panels(k), 'YScale', 'log');
        end
        emuq.internal.chart.label(panels(k), name, names{k});
    end
    set(panels, 'XLim', emuq.internal.chart.limits(across));
end
