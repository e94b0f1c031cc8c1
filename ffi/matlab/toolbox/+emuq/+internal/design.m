function [x, names] = design(prior, on_cube)
    % DESIGN  Takes the points ON_CUBE(DIM) through a prior's quantiles, unless it is just a DIM.
    if isnumeric(prior)
        dim = emuq.internal.count('prior', prior, 1);
        x = on_cube(dim);
        names = emuq.internal.names('prior', [], dim);
    else
        fields = emuq.internal.unpack('prior', prior, 'prior');
        names = fields.names;
        x = emuq_gateway('design_map', [], fields.records, on_cube(numel(names)));
    end
end
