function chosen = choices(own, given)
    % CHOICES  Reads the options that particle filters and smoothers share, and their OWN.
    chosen = emuq.internal.named_options([{'n', 'resample_below', 'resampling', 'probs', 'seed', ...
                                           'progress', 'method', 'look_ahead', 'times'}, own], {});
    [chosen.progress, chosen.guided] = deal(true, false);
    chosen = emuq.internal.options(chosen, given);
    chosen.method = emuq.internal.one_of('method', chosen.method, {'particle', 'quasi'});
end
