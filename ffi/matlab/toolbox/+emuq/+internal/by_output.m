function found = by_output(records, outputs)
    % BY_OUTPUT  An array of structs, as a struct of matrices with a column for each output.
    for name = fieldnames(records)'
        found.(name{1}) = reshape([records.(name{1})], [], outputs);
    end
end
