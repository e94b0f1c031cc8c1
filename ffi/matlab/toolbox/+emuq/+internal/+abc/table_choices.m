function chosen = table_choices(more, given)
    % TABLE_CHOICES  Reads the options of a table of runs, and MORE.
    chosen = emuq.internal.named_options([{'observed', 'tolerance', 'n', 'distance', 'scale', ...
                                           'scaling', 'pool', 'pilot', 'seed'}, more], given);
    chosen.observed = emuq.internal.abc.observed(chosen.observed);
end
