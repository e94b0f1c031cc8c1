function chosen = named_options(names, given)
    % NAMED_OPTIONS  Reads options whose defaults are all empty, which leaves them to the core.
    chosen = emuq.internal.options(cell2struct(cell(size(names)), names, 2), given);
end
