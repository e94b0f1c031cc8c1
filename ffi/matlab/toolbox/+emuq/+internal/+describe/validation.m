function [lines, columns] = validation(v)
    % VALIDATION  Lines about a validation, and its table.
    methods = {'by leaving each run out', 'on new runs'};
    shown = 1:min(numel(v.outputs), 12);
    lines = [{['Validation ' methods{1 + v.held_out}]}
             strcat(v.outputs(shown)', {': '}, v.sentence(shown)')];
    if numel(v.outputs) > numel(shown)
        lines{end + 1} = sprintf('... of all %d outputs, %d are valid', numel(v.outputs), ...
                                 nnz(strcmp(v.verdict, 'valid')));
    end
    columns.name = v.outputs';
    for name = {'runs', 'rmse', 'explained', 'coverage', 'score_rms'}
        columns.(name{1}) = v.report.(name{1})';
    end
end
